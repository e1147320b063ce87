package invoke

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
	"github.com/aws/smithy-go/encoding/cbor"

	"terraform-provider-eventsv2/internal/target"
)

const (
	partial   = target.PartialBatchFailure
	invalid   = target.CustomerValidation
	threw     = target.ComputeExecutionError
	unhealthy = target.InvocationDependencyInternal
)

type codes = []target.ErrorCode

func keyed(key string) target.Parameters {
	return target.Parameters{Kinesis: &types.KinesisParameters{PartitionKey: &key}}
}

func synchronous(text string, eventIDs ...string) target.Entry {
	return target.Entry{Payload: text, EventIDs: eventIDs, Parameters: target.Parameters{
		Lambda: &types.LambdaParameters{InvocationType: types.InvocationTypeRequestResponse},
	}}
}

func TestServices(t *testing.T) {
	type entries = []target.Entry
	two := entries{payload(`{"n":1}`), payload(`{"n":2}`)}
	batch := entries{synchronous(`[{"id":"x"},{},{}]`, "a", "b", "c")}
	express := entries{with(`[1]`, target.Parameters{StepFunctions: &types.StepFunctionsParameters{InvocationType: types.InvocationTypeRequestResponse}})}
	for _, c := range []struct {
		name, arn string
		entries   entries
		reply     http.HandlerFunc
		request   []string
		want      codes
	}{
		{
			"queue message", queueARN, entries{with("hello", target.Parameters{SQS: &types.SqsParameters{
				MessageGroupId: new("g"), MessageDeduplicationId: new("d"), DelaySeconds: new("7"),
				MessageAttributes:       map[string]types.SqsMessageAttributeValue{"raw": {DataType: new("Binary"), BinaryValue: new("AQI=")}},
				MessageSystemAttributes: map[string]types.SqsMessageAttributeValue{"AWSTraceHeader": {DataType: new("String"), StringValue: new("Root=1")}},
			}})}, reply(200, `{}`),
			[]string{"SendMessageBatch", `/123456789012/orders"`, `"MessageBody":"hello"`, `"MessageGroupId":"g"`, `"MessageDeduplicationId":"d"`, `"DelaySeconds":7`, `"BinaryValue":"AQI="`, "Root=1"},
			codes{""},
		},
		{
			"queue entries fail alone", queueARN,
			append(entries{with("x", target.Parameters{SQS: &types.SqsParameters{DelaySeconds: new("soon")}})}, two...),
			reply(200, `{"Failed":[{"Id":"1","Code":"InternalError"}]}`), nil, codes{invalid, "", partial},
		},
		{"queue fails an unknown entry", queueARN, two, reply(200, `{"Failed":[{"Id":"7","Code":"X"}]}`), nil, codes{unhealthy, unhealthy}},
		{
			"topic", topicARN, entries{with("hello", target.Parameters{SNS: &types.SnsParameters{
				Subject: new("s"), MessageAttributes: map[string]types.SnsMessageAttributeValue{"k": {DataType: new("String"), StringValue: new("v")}},
			}}), payload("second")},
			reply(200, `<PublishBatchResponse><PublishBatchResult><Failed><member><Id>1</Id><Code>X</Code></member></Failed></PublishBatchResult></PublishBatchResponse>`),
			[]string{"Action=PublishBatch", "member.1.Message=hello", "member.1.Subject=s", "Value.StringValue=v"}, codes{"", partial},
		},
		{
			"stream", streamARN, entries{with("a", keyed("k")), with("b", keyed("")), with("c", keyed("k"))},
			reply(200, `{"Records":[{},{"ErrorCode":"ProvisionedThroughputExceededException"}]}`),
			[]string{"PutRecords", streamARN, `"Data":"YQ=="`, `"PartitionKey":"k"`}, codes{"", invalid, partial},
		},
		{
			"delivery stream", firehoseARN, entries{payload("\xff"), payload("b")}, reply(200, `{"RequestResponses":[{"ErrorCode":"X"},{}]}`),
			[]string{"PutRecordBatch", `"DeliveryStreamName":"orders"`, `"Data":"/w=="`}, codes{partial, ""},
		},
		{
			"classic bus", classicBusARN, entries{{Payload: `{"detail":{"n":1},"resources":["r"]}`, Source: "shop", DetailType: "Order"}, two[1]},
			reply(200, `{"Entries":[{},{"ErrorCode":"X"}]}`),
			[]string{"AWSEvents.PutEvents", classicBusARN, `"Source":"shop"`, `"Detail":"{\"n\":1}"`, `"Resources":["r"]`}, codes{"", partial},
		},
		{
			"asynchronous function", functionARN, entries{with("[1]", target.Parameters{Lambda: &types.LambdaParameters{Qualifier: new("live"), TenantId: new("t")}})},
			reply(202, ""), []string{"function%3Aorders/invocations?Qualifier=live", "X-Amz-Invocation-Type: Event", "X-Amz-Tenant-Id: t", "\n\n[1]"}, codes{""},
		},
		{"function succeeds", functionARN, batch, reply(200, `{"batchItemFailures":null}`), []string{"X-Amz-Invocation-Type: RequestResponse"}, codes{"", "", ""}},
		{"function throws", functionARN, batch, reply(200, `{}`, "X-Amz-Function-Error", "Unhandled"), nil, codes{threw, threw, threw}},
		{"item by event id", functionARN, batch, reply(200, `{"batchItemFailures":[{"itemIdentifier":"b"}]}`), nil, codes{"", partial, ""}},
		{"item by own id or position", functionARN, batch, reply(200, `{"batchItemFailures":[{"itemIdentifier":"x"},{"itemIdentifier":2}]}`), nil, codes{partial, "", partial}},
		{"unknown item", functionARN, batch, reply(200, `{"batchItemFailures":[{"itemIdentifier":"?"}]}`), nil, codes{threw, threw, threw}},
		{"answer past the bound", functionARN, batch, reply(200, strings.Repeat(" ", maxResponseBytes+1)), nil, codes{unhealthy, unhealthy, unhealthy}},
		{
			"execution", machineARN, entries{with("[1]", target.Parameters{StepFunctions: &types.StepFunctionsParameters{Name: new("n")}})},
			reply(200, `{}`), []string{".StartExecution", machineARN, `"input":"[1]"`, `"name":"n"`}, codes{""},
		},
		{"express execution", machineARN, express, reply(200, `{"status":"SUCCEEDED"}`), []string{".StartSyncExecution", "Host: 127.0.0.1"}, codes{""}},
		{"express execution fails", machineARN, express, reply(200, `{"status":"TIMED_OUT"}`), nil, codes{threw}},
	} {
		t.Run(c.name, func(t *testing.T) {
			server, call := record(t, c.reply), newCall(t, c.arn, c.entries...)
			result := newInvoker(t, Options{Endpoint: server.URL}).Invoke(t.Context(), call)
			checkOutcomes(t, call, result, c.want...)
			checkContains(t, server.only(t), append(c.request, "Credential=ROLEKEY/", "/"+region+"/")...)
			if result.HTTPStatus/100 != 2 || result.RequestID != "request-1" {
				t.Errorf("status %d, request id %q", result.HTTPStatus, result.RequestID)
			}
		})
	}
}

func TestCustomBusKeepsOrderAcrossBothAPIs(t *testing.T) {
	second := cbor.Encode(cbor.Map{"Entries": cbor.List{cbor.Map{}, cbor.Map{"ErrorCode": cbor.String("LOOP_DETECTED")}}})
	server := record(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/PutRawEvents") {
			reply(200, string(second), "Smithy-Protocol", "rpc-v2-cbor")(w, r)
		} else {
			reply(503, string(cbor.Encode(cbor.Map{})), "Smithy-Protocol", "rpc-v2-cbor")(w, r)
		}
	})
	raw := target.Entry{Payload: `{"raw":1}`, ContentType: "application/json"}
	call := newCall(t, customBusARN, raw, raw, target.Entry{Payload: `{"detail":{}}`, Source: "shop", DetailType: "Order"}, raw)
	checkOutcomes(t, call, newInvoker(t, Options{Endpoint: server.URL}).Invoke(t.Context(), call), "", target.LoopDetected, unhealthy, unhealthy)
	requests := server.all()
	if len(requests) != 2 {
		t.Fatalf("got %d requests, want none after the one that failed", len(requests))
	}
	checkContains(t, requests[0], customBusARN, `{"raw":1}`)
	checkContains(t, requests[1], "/PutEvents", "shop")
}

func TestServiceErrors(t *testing.T) {
	for _, c := range []struct {
		status int
		code   string
		want   target.ErrorCode
	}{
		{400, "InvalidParameterValue", invalid},
		{400, "AccessDeniedException", target.AccessDenied},
		{400, "KmsAccessDenied", target.AccessDenied},
		{403, "InvalidSignatureException", target.AccessDenied},
		{400, "QueueDoesNotExist", target.ResourceNotFound},
		{400, "AWS.SimpleQueueService.NonExistentQueue", target.ResourceNotFound},
		{400, "KMSNotFoundException", target.ResourceNotFound},
		{400, "RequestThrottled", target.Throttling},
		{400, "ExecutionLimitExceeded", target.Throttling},
		{429, "Other", target.Throttling},
		{400, "BatchRequestTooLong", target.RequestTooLarge},
		{400, "ExecutionAlreadyExists", target.ResourceConflict},
		{502, "KMSDisabledException", target.KMSInvalidState},
		{400, "KmsInvalidState", target.KMSInvalidState},
		{400, "StateMachineTypeNotSupported", target.SFNTypeNotSupported},
		{500, "InternalError", unhealthy},
		{307, "Moved", invalid},
	} {
		t.Run(c.code, func(t *testing.T) {
			server := record(t, reply(c.status, fmt.Sprintf(`{"__type":%q,"message":"why\nrole-token"}`, c.code), "Location", "/elsewhere"))
			call := newCall(t, queueARN, payload("x"))
			result := newInvoker(t, Options{Endpoint: server.URL}).Invoke(t.Context(), call)
			checkOutcomes(t, call, result, c.want)
			checkContains(t, result.Failure.Cause, "why")
			checkNoLeak(t, result.Failure, "role-token")
			server.only(t) // no retry and no redirect
			if result.HTTPStatus != c.status || result.RequestID != "request-1" {
				t.Errorf("status %d, request id %q", result.HTTPStatus, result.RequestID)
			}
		})
	}
}

func TestNetworkFailuresOfEveryKind(t *testing.T) {
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for _, arn := range []string{
		queueARN, topicARN, streamARN, firehoseARN, functionARN, machineARN, gatewayARN, destinationARN,
		classicBusARN, customBusARN, universalARN + "sqs:purgeQueue",
	} {
		t.Run(arn, func(t *testing.T) {
			t.Parallel()
			call := newCall(t, arn, target.Entry{Payload: `{"QueueUrl":"q"}`, Parameters: keyed("k"), ContentType: "application/json"})
			server := record(t, drop)
			checkOutcomes(t, call, newInvoker(t, Options{Endpoint: server.URL}).Invoke(t.Context(), call), unhealthy)

			invoker := newInvoker(t, Options{Endpoint: record(t, hang).URL})
			// Assumed beforehand, so that the short timeout is the target's alone.
			if _, err := invoker.session(sessionKey{region: region, role: role}).config.Credentials.Retrieve(t.Context()); err != nil {
				t.Fatal(err)
			}
			call.Timeout = 50 * time.Millisecond
			checkOutcomes(t, call, invoker.Invoke(t.Context(), call), target.ExecutionTimeout)
		})
	}
}

func TestEntryThatCannotBeBuiltIsNotSent(t *testing.T) {
	for name, attribute := range map[string]types.SqsMessageAttributeValue{
		"no DataType": {StringValue: new("v")},
		"not Base64":  {DataType: new("Binary"), BinaryValue: new("?")},
	} {
		t.Run(name, func(t *testing.T) {
			server := record(t, reply(200, "{}"))
			call := newCall(t, queueARN, with("x", target.Parameters{SQS: &types.SqsParameters{MessageAttributes: map[string]types.SqsMessageAttributeValue{"a": attribute}}}))
			result := newInvoker(t, Options{Endpoint: server.URL}).Invoke(t.Context(), call)
			checkOutcomes(t, call, result, invalid)
			checkContains(t, result.Failure.Message, name)
			if len(server.all()) > 0 {
				t.Error("the queue was called")
			}
		})
	}
}

func TestRoleIsAssumedOnce(t *testing.T) {
	server := record(t, reply(200, "{}"))
	invoker := newInvoker(t, Options{Endpoint: server.URL})
	call := newCall(t, queueARN, payload("x"))
	var group sync.WaitGroup
	for range 16 {
		group.Go(func() { invoker.Invoke(t.Context(), call) })
	}
	group.Wait()
	invoker.Invoke(t.Context(), newCall(t, firehoseARN, payload("x")))
	call.RoleARN += "2"
	invoker.Invoke(t.Context(), call)
	if got := len(server.all()); got != 18 || server.assumed != 2 {
		t.Errorf("%d calls assumed %d roles, want 18 and 2", got, server.assumed)
	}
}

func TestRoleThatCannotBeAssumed(t *testing.T) {
	server := httptest.NewServer(reply(403, `<ErrorResponse><Error><Code>AccessDenied</Code><Message>not trusted</Message></Error></ErrorResponse>`))
	defer server.Close()
	call := newCall(t, queueARN, payload("x"))
	result := newInvoker(t, Options{Endpoint: server.URL}).Invoke(t.Context(), call)
	checkOutcomes(t, call, result, target.AccessDenied)
	checkContains(t, result.Failure.Message, "could not assume "+role)
	checkContains(t, result.Failure.Cause, "not trusted")
}

func TestDomainFollowsThePartition(t *testing.T) {
	for region, want := range map[string]string{"eu-west-1": "amazonaws.com", "us-gov-west-1": "amazonaws.com", "cn-north-1": "amazonaws.com.cn"} {
		if got, err := domainOf(region); got != want || err != nil {
			t.Errorf("%s: got %q, %v", region, got, err)
		}
	}
	if domain, err := domainOf("example.com/"); err == nil {
		t.Errorf("a region that is no host label gave %q", domain)
	}
}

func BenchmarkSendMessageBatch(b *testing.B) {
	server := record(b, reply(200, "{}"))
	invoker := newInvoker(b, Options{Endpoint: server.URL})
	call := newCall(b, queueARN, slices.Repeat([]target.Entry{payload(strings.Repeat("x", 1000))}, 10)...)
	b.SetParallelism(8)
	b.RunParallel(func(loop *testing.PB) {
		for loop.Next() {
			if result := invoker.Invoke(b.Context(), call); result.Failure != nil {
				b.Error(result.Failure)
			}
		}
	})
	b.ReportMetric(float64(b.N*len(call.Entries))/b.Elapsed().Seconds(), "events/s")
}
