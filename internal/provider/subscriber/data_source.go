package subscriber

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/provider/field"
	"terraform-provider-eventsv2/internal/provider/lifecycle"
)

// Listing is the data source eventsv2_subscribers.
func Listing() *lifecycle.DataSource {
	return &lifecycle.DataSource{
		Name:        "subscribers",
		Description: "Lists subscribers, ordered by name. Given a bus, its owner sees those of every account.",
		Fields: field.List{
			field.String("event_bus_arn", "List only the subscribers of this bus."),
			field.String(mapping.NamePrefix, "List only those whose name starts with this."),
			field.Strings("arns", "Their ARNs.").Computed(),
			field.Block("subscribers", "The subscribers.", field.List{
				field.String("arn", "ARN of the subscriber."),
				field.String("name", "Its name."),
				field.String("event_bus_arn", "Its bus."),
				field.String("target_arn", "Its target."),
				field.String("type", "`FIFO` or `UNORDERED`."),
				field.String("state", "`RUNNING` or `STOPPED`."),
				field.Bool("revoked", "Whether the bus's owner has revoked it. It then delivers nothing, whatever its state."),
				field.String("subscriber_account_id", "The account that owns it."),
				field.String("creation_time", "When it was created, in RFC 3339."),
				field.String("last_modified_time", "When it was last changed, in RFC 3339."),
			}).Computed(),
		},
		Read: readListing,
	}
}

func readListing(ctx context.Context, conn *lifecycle.Connection, config mapping.Object) (mapping.Object, error) {
	var found []lifecycle.Summary
	for summary, err := range list(ctx, conn, lifecycle.FilterOf(config)) {
		if err != nil {
			return nil, err
		}
		found = append(found, summary)
	}
	slices.SortFunc(found, func(a, b lifecycle.Summary) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ARN, b.ARN))
	})
	arns, subscribers := make([]any, len(found)), make([]any, len(found))
	for i, summary := range found {
		row := summary.Attributes
		row["arn"], row["revoked"] = summary.ARN, row["revoked"] == true
		arns[i], subscribers[i] = summary.ARN, row
	}
	return mapping.Object{"arns": arns, "subscribers": subscribers}, nil
}
