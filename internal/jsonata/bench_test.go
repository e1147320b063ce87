package jsonata_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	blues "github.com/blues/jsonata-go"
	"github.com/google/go-cmp/cmp"

	"terraform-provider-eventsv2/internal/jsonata"
)

// orderEvent returns an event of about 1 KB, given six items.
func orderEvent(items int) string {
	lines := make([]string, items)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"sku":"SKU-%05d","name":"Item number %d","quantity":%d,"price":%d.25}`, i, i, i%3+1, i+10)
	}
	return `{"Data":{"version":"0","id":"6a7e8feb-b491-4cf7-a9f1-bf3703467718","detail-type":"OrderPlaced",` +
		`"source":"shop.orders","account":"123456789012","time":"2026-03-01T12:00:00Z","region":"us-east-1","resources":[],` +
		`"detail":{"orderId":"o-1001","customer":{"id":"c-42","tier":"gold","email":"buyer@example.com"},"currency":"EUR",` +
		`"items":[` + strings.Join(lines, ",") + `],"address":{"city":"Lisbon","postcode":"1100-148","country":"PT"},"total":164}},` +
		`"Metadata":{"tenant":"t-7"},"SystemMetadata":{"aws:EventId":"0198c1a4-7b1e-7c3d-9f10-5a2b3c4d5e6f",` +
		`"aws:Source":"shop.orders","aws:DetailType":"OrderPlaced","ContentType":"application/json"}}`
}

// BenchmarkAgainstBlues goes from an event's bytes to the result's bytes. The
// two evaluators take turns, so that a busy machine slows both alike.
func BenchmarkAgainstBlues(b *testing.B) {
	event := []byte(orderEvent(6))
	for _, c := range []struct{ name, source string }{
		{"path", `Data.detail.customer.id`},
		{"object", `{"order": Data.detail.orderId, "customer": Data.detail.customer.id, "total": Data.detail.total, "source": Data.source, "tenant": Metadata.tenant}`},
		{"map_sum", `$sum($map(Data.detail.items, function($item) { $item.price * $item.quantity }))`},
	} {
		b.Run(c.name, func(b *testing.B) {
			expression, baseline := compile(b, c.source), blues.MustCompile(c.source)
			ours := func() ([]byte, error) {
				result, err := expression.Evaluate(jsonata.FromJSON(string(event)), jsonata.Env{})
				if err != nil {
					return nil, err
				}
				return jsonata.AppendJSON(make([]byte, 0, 128), result)
			}
			theirs := func() ([]byte, error) { return baseline.EvalBytes(event) }

			const turn = 200
			var spent [2]time.Duration
			var results [2][]byte
			for b.Loop() {
				for side, run := range []func() ([]byte, error){ours, theirs} {
					began := time.Now()
					for range turn {
						var err error
						if results[side], err = run(); err != nil {
							b.Fatal(err)
						}
					}
					spent[side] += time.Since(began)
				}
			}
			var got, want any
			unmarshal(b, results[0], &got)
			unmarshal(b, results[1], &want)
			if !cmp.Equal(got, want) {
				b.Fatalf("got %s, but the baseline gives %s", results[0], results[1])
			}
			b.ReportMetric(float64(spent[0])/float64(b.N*turn), "ns/op")
			b.ReportMetric(float64(spent[1])/float64(b.N*turn), "blues-ns/op")
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "x-blues")
			b.ReportMetric(float64(len(event)), "event-bytes")
		})
	}
}
