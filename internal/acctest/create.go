package acctest

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"

	"terraform-provider-eventsv2/internal/client"
)

// CreateBus creates a bus without Terraform, and returns its ARN.
func CreateBus(tb testing.TB, c *client.Client) *string {
	tb.Helper()
	bus, err := c.CreateEventBus(tb.Context(), &eventbridgev2.CreateEventBusInput{Name: new("test")})
	Must(tb, err)
	return bus.EventBusArn
}

// Subscriber returns the request for a subscriber that delivers everything on a bus to a target.
func Subscriber(name string, bus *string, targetARN string) *eventbridgev2.CreateSubscriberInput {
	return &eventbridgev2.CreateSubscriberInput{
		Name: &name, EventBusArn: bus, InvokeConfiguration: &types.InvokeConfiguration{TargetArn: &targetARN, RoleArn: new(Role)},
	}
}

// DataFilter returns the filter configuration of one pattern on an event's Data.
func DataFilter(pattern string) *types.FilterConfiguration {
	return &types.FilterConfiguration{Filters: []types.Filter{{Scope: types.FilterScopeData, Pattern: &pattern}}}
}
