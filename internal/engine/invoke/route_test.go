package invoke

import (
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"

	"terraform-provider-eventsv2/internal/target"
)

// routed has an endpoint too, to show that a routed call leaves it alone.
func routed(t *testing.T, arn, url string) *Invoker {
	elsewhere := record(t, reply(500, ""))
	t.Cleanup(func() {
		if len(elsewhere.all())+elsewhere.assumed > 0 {
			t.Error("a routed call reached the endpoint")
		}
	})
	return newInvoker(t, Options{Endpoint: elsewhere.URL, Routes: texts{arn: url}})
}

func TestRoutes(t *testing.T) {
	type entries = []target.Entry
	ok, invocation := reply(200, "{}"), entries{synchronous("[1,2]", "a", "b")}
	values := entries{overHTTP(types.HttpParameters{PathParameterValues: []string{"7", "a/b"}, QueryStringParameters: texts{"q": "1"}})}
	onlyRoot := func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
		}
	}
	const run = "POST " + runtimePath
	for _, c := range []struct {
		name, arn, path string
		entries         entries
		reply           http.HandlerFunc
		requests        []string
		want            codes
	}{
		{"runtime's base", functionARN, "/", invocation, ok, []string{run}, codes{"", ""}},
		{"runtime's invocations", functionARN, runtimePath, invocation, ok, []string{run}, codes{"", ""}},
		{"function throws", functionARN, "", invocation, reply(200, `{"errorType":"E","errorMessage":"m"}`), []string{run}, codes{threw, threw}},
		{"function times out", functionARN, "", invocation, reply(200, "Task timed out after 3.00 seconds"), []string{run}, codes{threw, threw}},
		{"function fails an item", functionARN, "", invocation, reply(200, `{"batchItemFailures":[{"itemIdentifier":"b"}]}`), []string{run}, codes{"", partial}},
		{"answer past the bound", functionARN, "", invocation, reply(200, strings.Repeat(" ", maxResponseBytes+1)), []string{run}, codes{unhealthy, unhealthy}},
		{"asynchronous function throws", functionARN, "", entries{payload("[1]")}, reply(200, `{"errorType":"E","errorMessage":"m"}`), []string{run}, codes{""}},
		{"handler for a function", functionARN, "", invocation, onlyRoot, []string{run, "POST /2015-03-31/functions/" + functionARN + "/invocations", "POST /"}, codes{"", ""}},
		{"gateway's own path", gatewayARN, "", values, ok, []string{"PUT /orders/7/lines/a%2Fb?q=1"}, codes{""}},
		{"handler for a gateway", gatewayARN, "/hook/*", values, ok, []string{"PUT /hook/7?q=1"}, codes{""}},
		{"destination's values", destinationARN, "", values, ok, []string{"POST /7/a%2Fb?q=1"}, codes{""}},
		{"handler for a destination", destinationARN, "/hook", values, reply(429, ""), []string{"POST /hook?q=1"}, codes{target.Throttling}},
		{"handler for a queue", queueARN, "/hook", entries{payload("1"), payload("2")}, ok, []string{"POST /hook", "POST /hook"}, codes{"", ""}},
		{"failure holds back the rest", queueARN, "/hook", entries{payload("1"), payload("2")}, reply(500, ""), []string{"POST /hook"}, codes{unhealthy, unhealthy}},
	} {
		t.Run(c.name, func(t *testing.T) {
			server, call := record(t, c.reply), newCall(t, c.arn, c.entries...)
			checkOutcomes(t, call, routed(t, c.arn, server.URL+c.path).Invoke(t.Context(), call), c.want...)
			var got []string
			for i, request := range server.all() {
				got = append(got, request.Method+" "+request.RequestURI)
				if request.Header.Get("Authorization") != "" || request.body != c.entries[i%len(c.entries)].Payload {
					t.Errorf("want the payload and no credentials, got %v", request)
				}
			}
			if !slices.Equal(got, c.requests) {
				t.Errorf("got %q, want %q", got, c.requests)
			}
		})
	}
}

func TestRouteToAnEmulatorSignsWithAPlaceholder(t *testing.T) {
	server, call := record(t, reply(200, "{}")), newCall(t, queueARN, payload("x"))
	checkOutcomes(t, call, routed(t, queueARN, server.URL).Invoke(t.Context(), call), "")
	checkContains(t, server.only(t), "SendMessageBatch", "Credential=123456789012/", server.URL+"/123456789012/orders")
	if server.assumed > 0 {
		t.Error("a role was assumed")
	}
}

func TestRuntimeGetsOneCallAtATime(t *testing.T) {
	var running atomic.Int32
	server := record(t, func(http.ResponseWriter, *http.Request) {
		if running.Add(1) > 1 {
			t.Error("two invocations overlap")
		}
		for range 1000 {
			runtime.Gosched()
		}
		running.Add(-1)
	})
	invoker, call := routed(t, functionARN, server.URL), newCall(t, functionARN, payload("[]"))
	var group sync.WaitGroup
	for range 32 {
		group.Go(func() { invoker.Invoke(t.Context(), call) })
	}
	group.Wait()
	if got := len(server.all()); got != 32 {
		t.Errorf("got %d invocations", got)
	}
}
