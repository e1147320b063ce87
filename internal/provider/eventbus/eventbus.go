// Package eventbus is eventsv2_event_bus: its fields, its plan and its API calls.
package eventbus

import (
	"context"
	"iter"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"

	"terraform-provider-eventsv2/internal/defaults"
	"terraform-provider-eventsv2/internal/finding"
	"terraform-provider-eventsv2/internal/inspect"
	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/provider/field"
	"terraform-provider-eventsv2/internal/provider/lifecycle"
	"terraform-provider-eventsv2/internal/rules"
)

const noun = "event bus"

// Kind describes buses.
func Kind() *lifecycle.Kind {
	return &lifecycle.Kind{
		Name: "event_bus", Noun: noun, Key: "arn", Resource: "event-busv2",
		Description:  "A Custom Event Bus, which retains the events published to it and hands them to its subscribers.",
		Fields:       fields(),
		Timeout:      2 * time.Hour,
		Asynchronous: true,
		Inspect:      inspect.EventBus,
		Plan:         plan,
		Adopt:        lifecycle.Adopt[eventbridgev2.CreateEventBusInput],
		Create:       create, Read: read, Update: update, Delete: remove, List: list,
	}
}

func fields() field.List {
	return lifecycle.CommonFields(noun, "CreateEventBusInput").With(
		field.Block("storage_configuration", "How long events stay on the bus, for replays and for stopped subscribers.", field.Of("StorageConfiguration",
			field.Int("retention_period_in_days", "Days to keep each event.").Default(defaults.RetentionPeriodInDays),
		)),
		field.Block("encryption_configuration", "A customer managed key. Without it, AWS uses a key of its own.", field.Of("EncryptionConfiguration",
			lifecycle.KeyIdentifier("kms_key_identifier", "The key that encrypts the events."),
		)),
		lifecycle.KeyARN(),
		field.String("state", "`ACTIVE`, unless an operation is under way or has failed.").Volatile(),
		field.String("state_reason", "Why the bus is not `ACTIVE`.").Volatile(),
	)
}

func plan(_ context.Context, conn *lifecycle.Connection, change *lifecycle.Change) finding.List {
	if change.Prior == nil {
		return nil
	}
	change.ReplaceIfIn(string(types.BusStateCreateFailed), string(types.BusStateDeleteFailed))
	before, _ := lifecycle.Request[eventbridgev2.CreateEventBusInput](change.Prior)
	after, unknown := lifecycle.Request[eventbridgev2.CreateEventBusInput](change.Config)
	if change.Has("storage_configuration") {
		conn.PlannedRetention.Store(mapping.Text(change.Prior, "arn"), rules.Retention(after, unknown))
	}
	return rules.EventBusChange(before, after, unknown, len(change.Replace) > 0)
}

func create(ctx context.Context, conn *lifecycle.Connection, change *lifecycle.Change) (string, error) {
	input, _ := lifecycle.Request[eventbridgev2.CreateEventBusInput](change.Config)
	input.ClientToken = &change.ClientToken
	ctx, done := lifecycle.Lingering(ctx)
	defer done()
	output, err := conn.CreateEventBus(ctx, input)
	if err != nil {
		return "", err
	}
	return aws.ToString(output.EventBusArn), nil
}

func read(ctx context.Context, conn *lifecycle.Connection, arn string, known mapping.Object) (mapping.Object, error) {
	output, err := conn.DescribeEventBus(ctx, &eventbridgev2.DescribeEventBusInput{EventBusArn: &arn})
	if err != nil {
		return nil, err
	}
	remote := mapping.Encode(output)
	lifecycle.KeepKeyAlias(remote, known, "encryption_configuration", "kms_key_identifier")
	return remote, nil
}

func update(ctx context.Context, conn *lifecycle.Connection, arn string, change *lifecycle.Change) error {
	input, _ := lifecycle.Request[eventbridgev2.UpdateEventBusInput](change.Clearing(mapping.Object{
		"description":              "",
		"storage_configuration":    mapping.Object{},
		"encryption_configuration": mapping.Object{},
	}))
	input.EventBusArn = &arn
	_, err := conn.UpdateEventBus(ctx, input)
	return err
}

func remove(ctx context.Context, conn *lifecycle.Connection, arn string, _ mapping.Object) error {
	_, err := conn.DeleteEventBus(ctx, &eventbridgev2.DeleteEventBusInput{EventBusArn: &arn})
	return err
}

func list(ctx context.Context, conn *lifecycle.Connection, filter lifecycle.Filter) iter.Seq2[lifecycle.Summary, error] {
	pages := eventbridgev2.NewListEventBusesPaginator(conn, &eventbridgev2.ListEventBusesInput{NamePrefix: filter.NamePrefix})
	return lifecycle.Pages(ctx, pages, "event_bus", func(page *eventbridgev2.ListEventBusesOutput) []types.EventBusSummary {
		return page.EventBuses
	})
}
