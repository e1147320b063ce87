package invoke

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"

	"terraform-provider-eventsv2/internal/target"
)

// connected plays EventBridge and Secrets Manager for one destination.
func connected(t *testing.T, endpoint, connection, secret string) (*Invoker, *recorder) {
	server := record(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("X-Amz-Target") {
		case "AWSEvents.DescribeApiDestination":
			fmt.Fprintf(w, `{"ApiDestinationArn":%q,"HttpMethod":"PATCH","InvocationEndpoint":%q,"ConnectionArn":"arn:aws:events%sconnection/shop/1"}`,
				destinationARN, endpoint, account)
		case "AWSEvents.DescribeConnection":
			fmt.Fprintf(w, `{"SecretArn":"secret",%s}`, connection)
		default:
			fmt.Fprintf(w, `{"SecretString":%q}`, secret)
		}
	})
	return newInvoker(t, Options{Endpoint: server.URL}), server
}

const (
	apiKeyConnection = `"AuthorizationType":"API_KEY","AuthParameters":{"InvocationHttpParameters":{
		"QueryStringParameters":[{"Key":"key","IsValueSecret":true}],"BodyParameters":[{"Key":"shop","Value":"north"}]}}`
	apiKeySecret = `{"api_key_name":"X-Key","api_key_value":"s3cret",
		"invocation_http_parameters":{"query_string_parameters":[{"key":"key","value":"s3cret"}]}}`
	oauthSecret = `{"client_id":"id","client_secret":"s3cret"}`
)

func oauthConnection(method, url, parameters string) string {
	return fmt.Sprintf(`"AuthorizationType":"OAUTH_CLIENT_CREDENTIALS","AuthParameters":{"OAuthParameters":{
		"HttpMethod":%q,"AuthorizationEndpoint":%q,"OAuthHttpParameters":{%s}}}`, method, url, parameters)
}

func TestDestinationRequest(t *testing.T) {
	for _, c := range []struct {
		name, connection, secret string
		want                     []string
	}{
		{"basic", `"AuthorizationType":"BASIC"`, `{"username":"id","password":"s3cret"}`, []string{"PATCH /o/a%2Fb?key=event&v=1\n", "Authorization: Basic aWQ6czNjcmV0\n", `{"n":1}`}},
		{"API key", apiKeyConnection, apiKeySecret, []string{"PATCH /o/a%2Fb?key=s3cret&v=1\n", "X-Key: s3cret\n", `{"n":1,"shop":"north"}`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			endpoint := record(t, reply(200, ""))
			invoker, services := connected(t, endpoint.URL+"/o/*?v=1", c.connection, c.secret)
			call := newCall(t, destinationARN, overHTTP(types.HttpParameters{
				PathParameterValues: []string{"a/b"}, QueryStringParameters: texts{"key": "event"}, HeaderParameters: texts{"x-key": "event", "authorization": "event"},
			}))
			for range 2 {
				checkOutcomes(t, call, invoker.Invoke(t.Context(), call), "")
			}
			checkContains(t, endpoint.all()[1], c.want...)
			lookups := services.all()
			if len(lookups) != 3 {
				t.Fatalf("%d look-ups for two calls, want 3", len(lookups))
			}
			checkContains(t, lookups[1], `{"Name":"shop"}`, "Credential=ENGINEKEY/")
		})
	}
}

func TestDestinationFailures(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) { reply(400, r.RequestURI)(w, r) }
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for _, c := range []struct {
		name, arn, secret, payload string
		endpoint                   http.HandlerFunc
		want                       target.ErrorCode
	}{
		{"endpoint echoes the secret", destinationARN, apiKeySecret, "{}", echo, invalid},
		{"connection drops", destinationARN, apiKeySecret, "{}", drop, unhealthy},
		{"redirect", destinationARN, apiKeySecret, "{}", reply(307, "", "Location", "/?key=s3cret"), invalid},
		{"body is not an object", destinationARN, apiKeySecret, "[]", reply(200, ""), invalid},
		{"secret lacks the key", destinationARN, `{"other":"s3cret"}`, "{}", reply(200, ""), target.AccessDenied},
		{"destination was replaced", destinationARN + "0", apiKeySecret, "{}", reply(200, ""), target.ResourceNotFound},
	} {
		t.Run(c.name, func(t *testing.T) {
			endpoint := record(t, c.endpoint)
			invoker, _ := connected(t, endpoint.URL, apiKeyConnection, c.secret)
			call := newCall(t, c.arn, payload(c.payload))
			result := invoker.Invoke(t.Context(), call)
			checkOutcomes(t, call, result, c.want)
			checkNoLeak(t, result.Failure, "s3cret")
			if len(endpoint.all()) > 1 {
				t.Error("the endpoint was called twice")
			}
		})
	}
}

func TestTokenIsKeptUntilItExpiresOrIsRefused(t *testing.T) {
	var issued, status atomic.Int64
	authority := record(t, func(w http.ResponseWriter, _ *http.Request) {
		n := issued.Add(1)
		fmt.Fprintf(w, `{"access_token":"t%d","expires_in":%d}`, n, 3600*(n-1)) // the first expires at once
	})
	endpoint := record(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) })
	invoker, _ := connected(t, endpoint.URL, oauthConnection("POST", authority.URL, ""), oauthSecret)
	for _, answer := range []int64{200, 200, 500, 401, 200} {
		status.Store(answer)
		invoker.Invoke(t.Context(), newCall(t, destinationARN, payload("{}")))
	}
	var tokens []string
	for _, request := range endpoint.all() {
		tokens = append(tokens, strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))
	}
	checkContains(t, tokens, "[t1 t2 t2 t2 t3]")
}

func TestTokenRequest(t *testing.T) {
	const scope = `"BodyParameters":[{"Key":"scope","Value":"a b"}]`
	granted := reply(200, `{"access_token":"t"}`)
	for _, c := range []struct {
		name, method, parameters string
		reply                    http.HandlerFunc
		request                  string
		want                     target.ErrorCode
	}{
		{"form", "POST", scope, granted, "\n\ngrant_type=client_credentials&scope=a+b", ""},
		{"query", "GET", scope, granted, "GET /?grant_type=client_credentials&scope=a%20b\n", ""},
		{"JSON", "PUT", scope + `,"HeaderParameters":[{"Key":"content-type","Value":"application/json"}]`, granted, `{"grant_type":"client_credentials","scope":"a b"}`, ""},
		{"client refused", "POST", "", reply(400, "s3cret"), "", target.AccessDenied},
		{"no token", "POST", "", reply(200, "s3cret"), "", target.AccessDenied},
		{"server down", "POST", "", reply(503, "s3cret"), "", unhealthy},
	} {
		t.Run(c.name, func(t *testing.T) {
			authority := record(t, c.reply)
			invoker, _ := connected(t, record(t, reply(200, "")).URL, oauthConnection(c.method, authority.URL, c.parameters), oauthSecret)
			call := newCall(t, destinationARN, payload("{}"))
			result := invoker.Invoke(t.Context(), call)
			checkOutcomes(t, call, result, c.want)
			checkContains(t, authority.only(t), c.request, "Authorization: Basic aWQ6czNjcmV0\n")
			if c.want != "" {
				checkNoLeak(t, result.Failure, "s3cret")
			}
		})
	}
}
