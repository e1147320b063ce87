// Package eventsource is eventsv2_event_source: its fields, its plan and its API calls.
package eventsource

import (
	"context"
	"iter"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"

	"terraform-provider-eventsv2/internal/finding"
	"terraform-provider-eventsv2/internal/inspect"
	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/provider/field"
	"terraform-provider-eventsv2/internal/provider/lifecycle"
	"terraform-provider-eventsv2/internal/rules"
)

const noun = "event source"

// Kind describes event sources.
func Kind() *lifecycle.Kind {
	return &lifecycle.Kind{
		Name: "event_source", Noun: noun, Key: "arn", Resource: "event-sourcev2",
		Description:  "Forwards the events of one AWS service, or of one partner, to a bus.",
		Fields:       fields(),
		Timeout:      30 * time.Minute,
		Asynchronous: true,
		Inspect:      inspect.EventSource,
		AlsoChanged:  needsRepair,
		Plan:         plan,
		Adopt:        lifecycle.Adopt[eventbridgev2.CreateEventSourceInput],
		Create:       create, Read: read, Update: update, Delete: remove, List: list,
	}
}

func fields() field.List {
	pattern := field.String("pattern", "A classic event pattern that narrows what is forwarded. The service adds `source`, `account` and `region` itself.").
		Implied("").SameIf(field.SameJSON)
	onFailure := lifecycle.OnFailure("A standard queue, in the same account and region, for events that could not be forwarded. Its queue policy must admit `events.amazonaws.com`.")

	return lifecycle.CommonFields(noun, "CreateEventSourceInput").With(field.Of("CreateEventSourceInput",
		field.String("event_bus_arn", "The bus to forward to, which may be shared from another account.").Required().CreateOnly(),
		field.Block("configuration", "What to forward. Required, with exactly one of its blocks; a change from one to the other replaces the resource.", field.List{
			field.Block("aws_service_events_configuration", "The events of an AWS service.", field.Of("AwsServiceEventsSourceConfiguration",
				field.String("aws_service", "The service.").Required(),
				pattern,
				onFailure,
			)),
			field.Block("partner_events_configuration", "The events of a partner's source, which must be pending.", field.Of("PartnerEventsSourceConfiguration",
				field.String("partner_event_source_arn", "The partner's source.").Required().CreateOnly(),
				lifecycle.KeyIdentifier("partner_bus_kms_key_identifier", "The key of the partner bus that the service manages."),
				pattern,
				onFailure,
			)),
		}),
		lifecycle.KeyARN(),
		lifecycle.Revoked(),
		field.String("state", "`ACTIVE`, unless an operation is under way or has failed. A failed source is planned for an update, which repairs it.").Volatile(),
	)...)
}

// needsRepair sends the configuration again, which is how a failed source recovers.
func needsRepair(prior, _ mapping.Object) []string {
	switch types.EventSourceState(mapping.Text(prior, "state")) {
	case types.EventSourceStateCreateFailed, types.EventSourceStateUpdateFailed:
		return []string{"configuration"}
	default:
		return nil
	}
}

func plan(_ context.Context, _ *lifecycle.Connection, change *lifecycle.Change) finding.List {
	change.ReplaceIfIn(string(types.EventSourceStateDeleteFailed))
	if change.ReplaceIfRevoked() {
		return rules.RevokedEventSource()
	}
	return nil
}

func create(ctx context.Context, conn *lifecycle.Connection, change *lifecycle.Change) (string, error) {
	input, _ := lifecycle.Request[eventbridgev2.CreateEventSourceInput](change.Config)
	input.ClientToken = &change.ClientToken
	ctx, done := lifecycle.Lingering(ctx)
	defer done()
	output, err := conn.CreateEventSource(ctx, input)
	if err != nil {
		return "", err
	}
	return aws.ToString(output.EventSourceArn), nil
}

func read(ctx context.Context, conn *lifecycle.Connection, arn string, known mapping.Object) (mapping.Object, error) {
	output, err := conn.DescribeEventSource(ctx, &eventbridgev2.DescribeEventSourceInput{EventSourceArn: &arn})
	if err != nil {
		return nil, err
	}
	remote := mapping.Encode(output)
	remote["revoked"] = aws.ToBool(output.Revoked)
	lifecycle.KeepKeyAlias(remote, known, "configuration", "partner_events_configuration", "partner_bus_kms_key_identifier")
	return remote, nil
}

func update(ctx context.Context, conn *lifecycle.Connection, arn string, change *lifecycle.Change) error {
	input, _ := lifecycle.Request[eventbridgev2.UpdateEventSourceInput](change.Clearing(mapping.Object{"description": ""}))
	input.EventSourceArn = &arn
	_, err := conn.UpdateEventSource(ctx, input)
	return err
}

func remove(ctx context.Context, conn *lifecycle.Connection, arn string, _ mapping.Object) error {
	_, err := conn.DeleteEventSource(ctx, &eventbridgev2.DeleteEventSourceInput{EventSourceArn: &arn})
	return err
}

func list(ctx context.Context, conn *lifecycle.Connection, filter lifecycle.Filter) iter.Seq2[lifecycle.Summary, error] {
	pages := eventbridgev2.NewListEventSourcesPaginator(conn, &eventbridgev2.ListEventSourcesInput{
		NamePrefix: filter.NamePrefix, EventBusArn: filter.EventBusArn,
	})
	return lifecycle.Pages(ctx, pages, "event_source", func(page *eventbridgev2.ListEventSourcesOutput) []types.EventSourceSummary {
		return page.EventSources
	})
}
