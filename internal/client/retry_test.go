package client

import (
	"bytes"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"terraform-provider-eventsv2/internal/server/wire"
)

func TestRetries(t *testing.T) {
	exception := func(status int, name string) smithyhttp.ClientDo {
		return smithyhttp.ClientDoFunc(func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: status, Body: io.NopCloser(bytes.NewReader(wire.NewCodec().EncodeError(name, "no")))}, nil
		})
	}
	failure := func(err error) smithyhttp.ClientDo {
		return smithyhttp.ClientDoFunc(func(*http.Request) (*http.Response, error) { return nil, err })
	}
	for name, test := range map[string]struct {
		answer      smithyhttp.ClientDo
		maxRetries  *int
		maxAttempts string
		attempts    int
		within      time.Duration
	}{
		"throttled":        {exception(429, "ThrottlingException"), nil, "", 26, 4 * time.Minute},
		"max_retries":      {exception(429, "ThrottlingException"), new(2), "9", 3, time.Second},
		"no retries":       {exception(500, "InternalException"), new(0), "", 1, 0},
		"AWS_MAX_ATTEMPTS": {exception(500, "InternalException"), nil, "4", 4, 2 * time.Second},
		"over a quota":     {exception(400, "LimitExceededException"), nil, "", 1, 0},
		"dropped response": {failure(&net.OpError{Op: "read", Err: syscall.ECONNRESET}), nil, "", 26, 4 * time.Minute},
		"refused":          {failure(&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}), nil, "", 5, 3 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			isolate(t, "AWS_MAX_ATTEMPTS", test.maxAttempts)
			c := build(t, Config{Endpoint: "http://localhost", MaxRetries: test.maxRetries})
			synctest.Test(t, func(t *testing.T) {
				// So many calls would exhaust the SDK's own quota of retries.
				for range 10 {
					attempts, start := 0, time.Now()
					_, err := c.ListEventBuses(t.Context(), nil, func(o *eventbridgev2.Options) {
						o.Credentials = nil
						o.HTTPClient = smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) { attempts++; return test.answer.Do(r) })
					})
					if err == nil || attempts != test.attempts || time.Since(start) > test.within {
						t.Fatalf("%d attempts in %s: %v", attempts, time.Since(start), err)
					}
				}
			})
		})
	}
}

func TestAnUntrustedCertificateIsNotRetried(t *testing.T) {
	isolate(t)
	s := httptest.NewUnstartedServer(http.NotFoundHandler())
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	defer s.Close()
	_, err := build(t, Config{Endpoint: s.URL, MaxRetries: new(2)}).ListEventBuses(t.Context(), nil)
	if _, retried := errors.AsType[*retry.MaxAttemptsError](err); retried {
		t.Errorf("it was retried: %v", err)
	}
	wantError(t, err, "certificate")
}
