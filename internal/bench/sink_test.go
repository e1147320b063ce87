package bench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/tidwall/gjson"

	"terraform-provider-eventsv2/internal/acctest"
)

const (
	sqsBatch = 10
	// sinkCalls is as many calls as the engine makes at once for one subscriber.
	sinkCalls = 16
)

// sink is a loopback server that takes SendMessageBatch calls and keeps nothing.
type sink struct {
	url      string
	received atomic.Int64
	client   *sqs.Client
}

// newSink starts a sink, which shows each message to observe if that is not nil.
func newSink(b *testing.B, observe func(message string)) *sink {
	s := &sink{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := bytes.NewBuffer(make([]byte, 0, r.ContentLength+bytes.MinRead))
		if _, err := body.ReadFrom(r.Body); err != nil {
			return
		}
		// Searching costs far less than parsing. Within a message, quotes are escaped.
		answer, entries := []byte(`{"Successful":[`), bytes.Split(body.Bytes(), []byte(`"Id":`))[1:]
		for _, entry := range entries {
			answer = fmt.Appendf(answer, `{"Id":%s,"MessageId":"m"},`, entry[:bytes.IndexAny(entry, ",}")])
		}
		if observe != nil {
			for _, message := range gjson.GetBytes(body.Bytes(), "Entries.#.MessageBody").Array() {
				observe(message.Str)
			}
		}
		s.received.Add(int64(len(entries)))
		_, _ = w.Write(append(bytes.TrimSuffix(answer, []byte(",")), "]}"...))
	}))
	b.Cleanup(server.Close)
	s.url = server.URL
	s.client = sqs.New(sqs.Options{
		Region: acctest.Region, BaseEndpoint: &s.url, Credentials: credentials.NewStaticCredentialsProvider("bench", "bench", ""),
		Retryer: aws.NopRetryer{}, DisableMessageChecksumValidation: true,
		HTTPClient: awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.MaxIdleConnsPerHost = sinkCalls }),
	})
	return s
}

// send is the baseline: the SDK alone sends the sink full batches of a message.
func (s *sink) send(b *testing.B, count int, message string) {
	b.Helper()
	concurrently(b, count/sqsBatch, sinkCalls, func(ctx context.Context, _ int) error {
		entries := make([]types.SendMessageBatchRequestEntry, sqsBatch)
		for i := range entries {
			entries[i] = types.SendMessageBatchRequestEntry{Id: new(strconv.Itoa(i)), MessageBody: &message}
		}
		_, err := s.client.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: new(s.url + "/" + acctest.Account + "/sink"), Entries: entries})
		return err
	})
}

// rate starts some work, and returns how many messages a second arrived until all had.
func (s *sink) rate(b *testing.B, count int, work func()) float64 {
	b.Helper()
	s.received.Store(0)
	started := time.Now()
	work()
	for s.received.Load() < int64(count) {
		if time.Since(started) > 15*time.Minute {
			b.Fatalf("only %d of %d messages arrived", s.received.Load(), count)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return float64(count) / time.Since(started).Seconds()
}
