package subscriber

import (
	"fmt"
	"strconv"

	"terraform-provider-eventsv2/internal/defaults"
	"terraform-provider-eventsv2/internal/provider/field"
)

const orExpression = " May be a `{% %}` expression."

func invokeConfiguration() field.Field {
	return field.Block("invoke_configuration", "The target, and how it is called. Required. It takes at most one parameter block: the target's own.", field.Of("InvokeConfiguration",
		field.String("target_arn", "The target, in the subscriber's account.").Required().CreateOnly(),
		field.String("role_arn", "The role that the service assumes to call the target and to write to the dead-letter queue.").Required(),

		field.Block("sqs_parameters", "For an SQS queue.", field.Of("SqsParameters",
			messageGroupID("queue"),
			messageDeduplicationID("queue"),
			field.String("delay_seconds", "How long a standard queue hides the message."+orExpression),
			messageAttributes("message_attributes", "One message attribute."),
			messageAttributes("message_system_attributes", "One system attribute. SQS takes only `AWSTraceHeader`."),
		)),
		field.Block("sns_parameters", "For an SNS topic.", field.Of("SnsParameters",
			messageGroupID("topic"),
			messageDeduplicationID("topic"),
			field.String("subject", "Subject line for email subscriptions."+orExpression),
			field.String("message_structure", "`json` when the payload holds one message per protocol."+orExpression),
			messageAttributes("message_attributes", "One message attribute."),
		)),
		field.Block("lambda_parameters", "For a Lambda function. In its expressions `$events` is an array, with one element per event of the batch.", field.Of("LambdaParameters",
			invocationType("`REQUEST_RESPONSE` waits for the function, and retries when it fails."),
			field.String("qualifier", "Version or alias to invoke."+orExpression),
			field.String("durable_execution_name", "Name of a durable execution."+orExpression),
			field.String("tenant_id", "Tenant of a multi-tenant function."+orExpression),
			invocationTimeout(orExpression),
		)),
		field.Block("kinesis_parameters", "For a Kinesis data stream.", field.Of("KinesisParameters",
			field.String("partition_key", "Chooses the shard. Kinesis refuses a record without one."+orExpression),
			field.String("explicit_hash_key", "Overrides the partition key's hash."+orExpression),
		)),
		field.Block("step_functions_parameters", "For a state machine. In its expressions `$events` is an array, with one element per event of the batch.", field.Of("StepFunctionsParameters",
			invocationType("`REQUEST_RESPONSE` waits for the execution, and needs an Express workflow."),
			field.String("name", "Name of the execution, which a Standard workflow needs to be unique."+orExpression),
			field.String("trace_header", "X-Ray trace header."+orExpression),
			invocationTimeout(orExpression),
		)),
		field.Block("http_parameters", "For API Gateway or an API destination.", field.Of("HttpParameters",
			field.Strings("path_parameter_values", "Values for the path's placeholders, in order. Each may be a `{% %}` expression."),
			field.StringMap("header_parameters", "Headers. Values may be `{% %}` expressions, and so may names for an API destination."),
			field.StringMap("query_string_parameters", "Query parameters. Names and values may be `{% %}` expressions."),
			invocationTimeout(" For API Gateway only."+orExpression),
		)),
		field.Block("universal_target_parameters", "For a universal target, `arn:aws:events:::aws-sdk:<service>:<action>`, which needs this block.", field.Of("UniversalTargetParameters",
			field.String("input", "The API request: JSON with PascalCase keys, or a `{% %}` expression in which `$events` is the batch's array.").Required(),
			invocationTimeout(""),
		)),
		field.Block("event_bus_v2_parameters", "For another Custom Event Bus.", field.Of("EventBusV2Parameters",
			field.StringMap("metadata", "Metadata of the forwarded event. Keys and values may be `{% %}` expressions."),
			field.Block("system_metadata", "Ordering and deduplication on the other bus.", field.Of("EventBusV2SystemMetadata",
				field.String("event_group_id", "Group of the forwarded event."+orExpression),
				field.String("deduplication_id", "Deduplication id of the forwarded event."+orExpression),
			)),
			field.Block("deduplication_configuration", "Deduplication by content on the other bus.", field.Of("DeduplicationConfiguration",
				field.String("deduplication_type", "How duplicates are found.").Required(),
			)),
		)),
	))
}

func messageGroupID(noun string) field.Field {
	return field.String("message_group_id", "Group of the message. A FIFO "+noun+" refuses a message without one."+orExpression)
}

func messageDeduplicationID(noun string) field.Field {
	return field.String("message_deduplication_id", "For a FIFO "+noun+" only. Derive it from the event, as "+
		"`{% $events.SystemMetadata.\"aws:EventId\" %}` does: a constant one discards every message after the first.")
}

func messageAttributes(name, description string) field.Field {
	return field.Block(name, description, field.List{
		field.String("name", "Name of the attribute."+orExpression).Required(),
		field.String("data_type", "`String`, `Number` or `Binary`, or `String.Array` for SNS. The target refuses an attribute without one."),
		field.String("string_value", "The value, unless it is binary."+orExpression),
		field.String("binary_value", "A binary value, in Base64. It cannot be an expression."),
	}).KeyedBy("name")
}

func invocationType(description string) field.Field {
	return field.String("invocation_type", description+" Set it: AWS does not document its default.").Implied(defaults.InvocationType)
}

func invocationTimeout(note string) field.Field {
	description := fmt.Sprintf("How long one call may take, from 1 to %[1]d. Unset means %[1]d.", defaults.InvocationTimeoutSeconds)
	return field.String("invocation_timeout_seconds", description+note).Implied(strconv.Itoa(defaults.InvocationTimeoutSeconds))
}
