package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
	"golang.org/x/sync/errgroup"

	"terraform-provider-eventsv2/internal/acctest"
	"terraform-provider-eventsv2/internal/client"
)

const (
	sinkARN      = acctest.Queues + "sink"
	publishBatch = 100
	publishers   = 8
	// expression makes a message of about the event's size.
	expression = `{% {"kind": $events.Data."detail-type", "tenant": $events.Data.detail.tenant, "order": $events.Data.detail} %}`
)

// items fill an order, so that it comes to 1 KB in its envelope.
var items = strings.Repeat(`,{"sku":"A-1","quantity":2,"price":19.5,"note":"leave it with the neighbour"}`, 10)[1:]

func order(tenant, number int) string {
	return fmt.Sprintf(`{"tenant":"t%d","number":%d,"status":"PAID","total":934.32,"items":[%s]}`, tenant, number, items)
}

func tenantPattern(tenant int) string {
	return fmt.Sprintf(`{"detail":{"tenant":["t%d"],"total":[{"numeric":[">",500]}]}}`, tenant)
}

// tenantSubscriber filters and transforms one tenant's orders.
func tenantSubscriber(bus *string, tenant int) *eventbridgev2.CreateSubscriberInput {
	input := acctest.Subscriber(fmt.Sprint("tenant-", tenant), bus, sinkARN)
	input.FilterConfiguration = acctest.DataFilter(tenantPattern(tenant))
	input.Transformer = &types.Transformer{Type: types.TransformerTypeJsonata, JsonataConfiguration: &types.JsonataConfiguration{Expression: new(expression)}}
	return input
}

// subscribe gives each tenant a subscriber.
func subscribe(b *testing.B, c *client.Client, bus *string, tenants int) {
	b.Helper()
	concurrently(b, tenants, publishers, func(ctx context.Context, tenant int) error {
		_, err := c.CreateSubscriber(ctx, tenantSubscriber(bus, tenant))
		return err
	})
}

// pipeline is serve on a new SQLite store, with one bus, and its queue routed to a sink.
type pipeline struct {
	*client.Client
	bus *string
	pid int
}

func newPipeline(b *testing.B, to *sink) *pipeline {
	b.Helper()
	var p pipeline
	if route := "--route=" + sinkARN + "=" + to.url; *inProcess {
		p.Client, p.pid = acctest.Connect(b, acctest.Served(b, route).URL), os.Getpid()
	} else {
		process := acctest.Start(b, acctest.ServeCommand(b, filepath.Join(b.TempDir(), "store.db"), route))
		p.Client, p.pid = process.Client, process.PID
	}
	p.bus = acctest.CreateBus(b, p.Client)
	return &p
}

// publish sends full batches of orders, to each tenant in turn.
func (p *pipeline) publish(b *testing.B, count, tenants int) {
	b.Helper()
	concurrently(b, count/publishBatch, publishers, func(ctx context.Context, batch int) error {
		orders := make([]string, publishBatch)
		for i := range orders {
			number := batch*publishBatch + i
			orders[i] = order(number%tenants, number)
		}
		return p.put(ctx, orders...)
	})
}

func (p *pipeline) put(ctx context.Context, orders ...string) error {
	entries := make([]types.PutEventsRequestEntry, len(orders))
	for i := range entries {
		entries[i] = types.PutEventsRequestEntry{Source: new("shop.orders"), DetailType: new("OrderPlaced"), Detail: &orders[i]}
	}
	output, err := p.PutEvents(ctx, &eventbridgev2.PutEventsInput{EventBusArn: p.bus, Entries: entries})
	if err != nil {
		return err
	}
	for _, entry := range output.Entries {
		if entry.ErrorCode != nil {
			return fmt.Errorf("an entry was refused with %s", *entry.ErrorCode)
		}
	}
	return nil
}

// concurrently does count jobs on a few goroutines, which last so that their stacks grow only once.
func concurrently(b *testing.B, count, workers int, job func(context.Context, int) error) {
	b.Helper()
	group, ctx := errgroup.WithContext(b.Context())
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker; i < count && err == nil; i += workers {
				err = job(ctx, i)
			}
			return err
		})
	}
	acctest.Must(b, group.Wait())
}
