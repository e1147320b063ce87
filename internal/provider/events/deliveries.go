package events

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/provider/field"
	"terraform-provider-eventsv2/internal/provider/lifecycle"
)

// Deliveries is the data source eventsv2_deliveries.
func Deliveries() *lifecycle.DataSource {
	return &lifecycle.DataSource{
		Name:        "deliveries",
		Description: "Reads what one of the bundled engine's sandbox targets has received. Make it depend on the events that it should see.",
		Fields: field.List{
			field.String("target_arn", "A subscriber's target, or a dead-letter queue.").Required(),
			field.Block("messages", "What it received, oldest first.", field.List{
				field.String("subscriber_arn", "The subscriber that sent it."),
				field.Strings("event_ids", "The events that it carries."),
				field.String("payload", "The message, record or request, in Base64 if it is not UTF-8."),
				field.String("parameters", parametersDescription),
			}).Computed(),
		},
		Read: readDeliveries,
	}
}

func readDeliveries(ctx context.Context, conn *lifecycle.Connection, config mapping.Object) (mapping.Object, error) {
	targetARN := mapping.Text(config, "target_arn")
	if _, err := arn.Parse(targetARN); err != nil {
		return nil, fmt.Errorf("target_arn must be an ARN, not %q", targetARN)
	}
	var messages []any
	for message, err := range conn.Deliveries(ctx, targetARN) {
		if err != nil {
			return nil, err
		}
		ids := make([]any, len(message.EventIDs))
		for i, id := range message.EventIDs {
			ids[i] = id
		}
		messages = append(messages, mapping.Object{
			"subscriber_arn": message.SubscriberARN, "event_ids": ids, "payload": message.Payload, "parameters": withoutCredentials(message.Parameters),
		})
	}
	return mapping.Object{"messages": messages}, nil
}
