package invoke

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"go.uber.org/goleak"

	"terraform-provider-eventsv2/internal/target"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	region  = "eu-west-1"
	account = ":" + region + ":123456789012:"
	role    = "arn:aws:iam::123456789012:role/delivery"

	queueARN       = "arn:aws:sqs" + account + "orders"
	topicARN       = "arn:aws:sns" + account + "orders"
	streamARN      = "arn:aws:kinesis" + account + "stream/orders"
	firehoseARN    = "arn:aws:firehose" + account + "deliverystream/orders"
	functionARN    = "arn:aws:lambda" + account + "function:orders"
	machineARN     = "arn:aws:states" + account + "stateMachine:orders"
	gatewayARN     = "arn:aws:execute-api" + account + "a1b2/prod/PUT/orders/*/lines/*"
	destinationARN = "arn:aws:events" + account + "api-destination/orders/1"
	classicBusARN  = "arn:aws:events" + account + "event-bus/orders"
	customBusARN   = "arn:aws:events" + account + "event-busv2/orders/k3v9x0q7m2b8d4f6h1j5n7p9r"
	universalARN   = "arn:aws:events:::aws-sdk:"
)

// received is a request that a recorder took.
type received struct {
	*http.Request
	body string
}

// String is the request much as it was on the wire.
func (r received) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s\nHost: %s\n", r.Method, r.RequestURI, r.Host)
	_ = r.Header.Write(&text)
	return strings.ReplaceAll(text.String(), "\r\n", "\n") + "\n" + r.body
}

// recorder is a server that plays STS itself, and leaves the rest to a handler.
type recorder struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []received
	assumed  int
}

func record(tb testing.TB, handler http.HandlerFunc) *recorder {
	r := &recorder{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mutex.Lock()
		if strings.HasPrefix(string(body), "Action=AssumeRole") {
			defer r.mutex.Unlock()
			r.assumed++
			fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLEKEY</AccessKeyId>`+
				`<SecretAccessKey>role-secret</SecretAccessKey><SessionToken>role-token</SessionToken>`+
				`<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
			return
		}
		r.requests = append(r.requests, received{request, string(body)})
		r.mutex.Unlock()
		w.Header().Set("X-Amzn-Requestid", "request-1")
		handler(w, request)
	}))
	tb.Cleanup(r.Close)
	return r
}

func (r *recorder) all() []received {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.requests)
}

func (r *recorder) only(t *testing.T) received {
	t.Helper()
	requests := r.all()
	if len(requests) != 1 {
		t.Fatalf("got %d requests, want 1: %v", len(requests), requests)
	}
	return requests[0]
}

// reply answers every request alike. Headers come as names and values in turn.
func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func hang(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }

func newInvoker(tb testing.TB, options Options) *Invoker {
	v := New(aws.Config{Region: region, Credentials: credentials.NewStaticCredentialsProvider("ENGINEKEY", "engine-secret", "")}, options)
	tb.Cleanup(v.Close)
	return v
}

// newCall names the events e0, e1 and so on, where an entry names none.
func newCall(tb testing.TB, arn string, entries ...target.Entry) *target.Call {
	tb.Helper()
	parsed, err := target.Parse(arn)
	if err != nil {
		tb.Fatal(err)
	}
	entries = slices.Clone(entries)
	for i := range entries {
		if entries[i].EventIDs == nil {
			entries[i].EventIDs = []string{fmt.Sprint("e", i)}
		}
	}
	return &target.Call{Target: parsed, RoleARN: role, Timeout: 30 * time.Second, Entries: entries}
}

func payload(text string) target.Entry { return target.Entry{Payload: text} }

func with(text string, parameters target.Parameters) target.Entry {
	return target.Entry{Payload: text, Parameters: parameters}
}

// checkOutcomes wants the error code of each event of the call, "" for one delivered.
func checkOutcomes(t *testing.T, call *target.Call, result target.Result, want ...target.ErrorCode) {
	t.Helper()
	var got []target.ErrorCode
	var failures []*target.Failure
	for _, entry := range call.Entries {
		for _, id := range entry.EventIDs {
			if failure := result.FailureOf(id); failure != nil {
				got, failures = append(got, failure.Code), append(failures, failure)
			} else {
				got = append(got, "")
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("outcomes are %q, want %q: %v", got, want, failures)
	}
}

func checkContains(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%q is not in:\n%v", want, got)
		}
	}
}

func checkNoLeak(t *testing.T, failure *target.Failure, secret string) {
	t.Helper()
	if strings.Contains(failure.Cause+failure.Message, secret) {
		t.Errorf("%#v gives away %q", failure, secret)
	}
}
