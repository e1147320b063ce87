package delivery

import (
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"

	"terraform-provider-eventsv2/internal/engine/store"
	"terraform-provider-eventsv2/internal/event"
	"terraform-provider-eventsv2/internal/route"
)

// Plan is one revision of a subscriber, compiled. It is immutable.
type Plan struct {
	*store.Resource
	definition *eventbridgev2.CreateSubscriberInput
	latest     *route.Route
	earlier    []earlierRoute
}

// earlierRoute is for the live events up to last, which older filters matched.
type earlierRoute struct {
	last int64
	*route.Route
}

// LoadPlan compiles a subscriber.
func LoadPlan(read store.Reader, subscriber *store.Resource) (_ *Plan, err error) {
	p := &Plan{Resource: subscriber, definition: subscriber.Subscriber.Definition}
	compile := func(definition *eventbridgev2.CreateSubscriberInput) (*route.Route, error) {
		compiled, err := route.Compile(definition)
		if err != nil {
			return nil, fmt.Errorf("subscriber %s: %w", subscriber.ARN, err)
		}
		return compiled, nil
	}
	if p.latest, err = compile(p.definition); err != nil || subscriber.Subscriber.FilterVersion == 0 {
		return p, err
	}
	versions, err := read.Versions(subscriber.ID)
	if err != nil {
		return nil, err
	}
	for _, version := range versions {
		// A version keeps its transformer and parameters. The role and the batch size are always the latest.
		version.Definition.InvokeConfiguration.RoleArn = p.definition.InvokeConfiguration.RoleArn
		version.Definition.BatchConfiguration = p.definition.BatchConfiguration
		compiled, err := compile(version.Definition)
		if err != nil {
			return nil, err
		}
		p.earlier = append(p.earlier, earlierRoute{version.Last, compiled})
	}
	return p, nil
}

// Route marks an event as live or replayed for this subscriber, and returns the route that it takes.
func (p *Plan) Route(e *store.Event) *route.Route {
	if e.Seq <= p.Subscriber.Joined {
		e.System.DeliveryType = event.Replay
		return p.latest
	}
	e.System.DeliveryType = event.Live
	for _, earlier := range p.earlier {
		if e.Seq <= earlier.last {
			return earlier.Route
		}
	}
	return p.latest
}

func (p *Plan) fifo() bool { return p.definition.Type == types.OrderingTypeFifo }

func (p *Plan) window() time.Duration {
	return seconds(p.definition.BatchConfiguration.MaxBatchWindowInSeconds)
}

func seconds(count *int32) time.Duration {
	return time.Duration(aws.ToInt32(count)) * time.Second
}
