package subscriber

import (
	"fmt"

	"terraform-provider-eventsv2/internal/defaults"
	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/provider/events"
	"terraform-provider-eventsv2/internal/provider/field"
	"terraform-provider-eventsv2/internal/provider/lifecycle"
	"terraform-provider-eventsv2/internal/target"
)

func fields() field.List {
	return lifecycle.CommonFields(noun, "CreateSubscriberInput").With(field.Of("CreateSubscriberInput",
		field.String("name", "Name of the subscriber. Set this or `name_prefix`.").Generated().CreateOnly(),
		field.String(mapping.NamePrefix, fmt.Sprintf("Start of a generated name, to which %d characters are added. "+
			"With `create_before_destroy`, it lets a replacement overlap the old subscriber, so that no event is lost. "+
			"A prefix that the current name was not generated from replaces the resource.", mapping.NameSuffixLength)).Unsent(),
		field.String("event_bus_arn", "The bus to read, which may be shared from another account.").Required().CreateOnly(),
		field.String("bus_name", "Name of the bus that it reads.").Computed(),
		field.String("type", "Whether each event group is delivered in publish order.").Default(defaults.Ordering).CreateOnly(),
		field.String("state", "Whether events are delivered. A stopped subscriber keeps its backlog for as long as the bus retains it.").Default(defaults.State),
		field.String("starting_position", "Whether to start with new events or to replay retained ones.").Default(defaults.StartingPosition).CreateOnly(),
		field.String("resume_position", "Where to continue when `state` goes from `STOPPED` to `RUNNING`: "+
			"`LAST_PROCESSED`, the default, delivers the backlog and `LATEST` skips it.").Unsent(),
		lifecycle.Revoked(),

		invokeConfiguration(),
		filterConfiguration(),
		transformer(),
		pointInTimeConfiguration(),
		batchConfiguration(),
		retryPolicy(),
		logConfiguration(),
		lifecycle.OnFailure("The dead-letter queue. Without one, an event is dropped once its retries are spent."),

		testEvent(),
	)...)
}

func filterConfiguration() field.Field {
	return field.Block("filter_configuration", "Which events are delivered. Without it, all are.", field.Of("FilterConfiguration",
		field.String("language", "Language of the patterns.").Default(defaults.FilterLanguage),
		field.Block("filter", "One filter per scope. An event must match them all.", field.Of("Filter",
			field.String("scope", "The part of the event that the pattern is matched against.").Required(),
			field.String("pattern", "An event pattern, as JSON. Wildcards are not allowed, and `METADATA` takes exact values only.").Required().SameIf(field.SameJSON),
		)).KeyedBy("scope"),
	))
}

func transformer() field.Field {
	return field.Block("transformer", "What the target receives for each event. Universal targets take none.", field.Of("Transformer",
		field.String("type", "The event's data alone, its whole envelope, or the result of an expression.").Default(defaults.Transformer),
		field.Block("jsonata_configuration", "The expression, when `type` is `JSONATA`.", field.Of("JsonataConfiguration",
			field.String("expression", "JSONata that reads the event as `$events`.").Required(),
		)),
	))
}

func pointInTimeConfiguration() field.Field {
	return field.Block("point_in_time_configuration", "What to replay, when `starting_position` is `POINT_IN_TIME`.", field.Of("PointInTimeConfiguration",
		field.String("point_type", "Whether to start at the oldest retained event or at `starting_point`.").Required(),
		field.String("starting_point", "Where the replay starts, in RFC 3339.").SameIf(field.SameInstant),
		field.String("end_point", "Where delivery ends for good, in RFC 3339. Without it, the subscriber catches up and goes on.").SameIf(field.SameInstant),
	)).CreateOnly()
}

func batchConfiguration() field.Field {
	return field.Block("batch_configuration", "How events are gathered into one call. A universal target needs this block, with both arguments.", field.Of("BatchConfiguration",
		field.Int("max_batch_size", "The most events in one call. Its default and its maximum depend on the target.").DefaultFrom(defaultBatchSize),
		field.Int("max_batch_window_in_seconds", "How long to wait for a batch to fill.").Default(defaults.MaxBatchWindowInSeconds),
	))
}

// defaultBatchSize is nil for a universal target, which has none, and for a target newer than the provider.
func defaultBatchSize(subscriber mapping.Object) any {
	if mapping.IsUnknown(mapping.Get(subscriber, "invoke_configuration", "target_arn")) {
		return mapping.Unknown{}
	}
	parsed, err := target.Parse(mapping.Text(subscriber, "invoke_configuration", "target_arn"))
	if err != nil || parsed.Kind.Spec().DefaultBatch == 0 {
		return nil
	}
	return field.Number(parsed.Kind.Spec().DefaultBatch)
}

func retryPolicy() field.Field {
	return field.Block("retry_policy", "When to give up on a failing delivery: at the first limit reached.", field.Of("RetryPolicy",
		field.Int("max_retry_attempts", "Retries after the first attempt.").Default(defaults.MaxRetryAttempts),
		field.Int("max_event_age_in_seconds", "How long to keep trying.").Default(defaults.MaxEventAgeInSeconds),
		field.String("retry_strategy", "Which failures are retried.").Default(defaults.RetryStrategy),
	))
}

func logConfiguration() field.Field {
	return field.Block("log_configuration", "Delivery logs. On AWS they also need a CloudWatch Logs delivery whose source is this subscriber.", field.Of("LogConfiguration",
		field.String("level", "`ERROR` logs failures, and `INFO` every attempt.").Default(defaults.LogLevel),
		field.String("include_payload", "Which records hold the payload.").Default(defaults.IncludePayload),
	))
}

func testEvent() field.Field {
	return field.Block("test_event", "A sample that is run through the filters, the transformer and the parameters at plan time, and sent nowhere. "+
		"See [Testing a subscriber](../guides/testing.md).", events.Arguments().With(
		field.String("name", "What diagnostics call this sample.").Required(),
		field.Bool("expect_match", "Whether the filters should let it through. Defaults to `true`."),
		field.String("expect_payload", "What the target should receive. JSON is compared by meaning, and anything else as text."),
	)).KeyedBy("name").Unsent()
}
