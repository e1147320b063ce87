package delivery

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
	"github.com/google/uuid"

	"terraform-provider-eventsv2/internal/defaults"
	"terraform-provider-eventsv2/internal/engine/report"
	"terraform-provider-eventsv2/internal/engine/store"
	"terraform-provider-eventsv2/internal/event"
	"terraform-provider-eventsv2/internal/target"
)

// maxDeadLetterTries is how often a record is offered to its queue before its events are dropped.
const maxDeadLetterTries = 3

// deadLetter is the service's record of a failed batch. It holds no payload.
type deadLetter struct {
	Version                 string          `json:"version"`
	ID                      string          `json:"id"`
	BusARN                  string          `json:"busArn"`
	SubscriberARN           string          `json:"subscriberArn"`
	TargetARN               string          `json:"targetArn"`
	ErrorCode               string          `json:"errorCode"`
	ErrorMessage            string          `json:"errorMessage"`
	ExhaustedRetryCondition string          `json:"exhaustedRetryCondition"`
	RetryAttempts           int             `json:"retryAttempts"`
	FailedMessages          []failedMessage `json:"failedMessages"`
}

type failedMessage struct {
	EventID         string `json:"eventId"`
	EventGroupID    string `json:"eventGroupId"`
	DeduplicationID string `json:"deduplicationId"`
	Timestamp       string `json:"timestamp"`
	TargetRequestID string `json:"targetRequestId"`
}

// giveUp settles events whose retries are exhausted, or schedules another try at their dead-letter record.
func (b *batch) giveUp(parcels []*parcel, history store.Retry) error {
	onFailure := b.plan.definition.OnFailureConfiguration
	if onFailure == nil {
		b.counts.Dropped.Add(int64(len(parcels)))
		b.failed(parcels, history, report.Dropped, report.NoDeadLetterQueue)
		return nil
	}
	queue, err := target.Parse(*onFailure.Arn)
	if err != nil {
		return err
	}
	reply, err := b.invoke(Request{Subscriber: b.plan.Resource, Call: &target.Call{
		Target: queue, RoleARN: *b.plan.definition.InvokeConfiguration.RoleArn, Timeout: defaults.InvocationTimeoutSeconds * time.Second,
		Entries: []target.Entry{b.deadLetter(parcels, history, queue.FIFO())},
	}})
	if err != nil {
		return err
	}
	history.DeadLetterTries++
	failure, terminal := reply.FailureOf(parcels[0].System.EventID), ""
	switch {
	case failure == nil:
		terminal = "ON_FAILURE_DESTINATION_DELIVERED"
		b.counts.DeadLetters.Add(1)
		b.failed(parcels, history, report.DeadLettered, "")
	case history.DeadLetterTries < maxDeadLetterTries:
		history.Due = time.Now().Add(backoff(b.node.RetryDelay, history.DeadLetterTries, 0))
		b.schedule(parcels, history)
		b.failed(parcels, history, report.Pending, report.Retrying)
	default:
		terminal = "ON_FAILURE_DESTINATION_FAILED"
		b.counts.FailedDeadLetters.Add(1)
		b.failed(parcels, history, report.Dropped, report.DeadLetterFailed)
		for _, outcome := range b.outcomes[len(b.outcomes)-len(parcels):] {
			outcome.DeadLetterCause = shorten(cmp.Or(failure.Cause, failure.Message))
		}
	}
	for _, p := range parcels {
		b.logDeadLetter(p, queue.ARN, history.DeadLetterTries, reply.Result, failure, terminal)
	}
	return nil
}

func (b *batch) deadLetter(parcels []*parcel, history store.Retry, fifo bool) target.Entry {
	record := deadLetter{
		Version: "1.0", BusARN: b.plan.BusARN, SubscriberARN: b.plan.ARN, TargetARN: b.plan.Subscriber.TargetARN(),
		ErrorCode: history.Failure.Code, ErrorMessage: history.Failure.Message,
		ExhaustedRetryCondition: history.Exhausted, RetryAttempts: history.Attempts - 1,
	}
	entry := target.Entry{ContentType: event.ContentTypeJSON}
	for _, p := range parcels {
		entry.EventIDs = append(entry.EventIDs, p.System.EventID)
		record.FailedMessages = append(record.FailedMessages, failedMessage{
			EventID: p.System.EventID, EventGroupID: p.System.EventGroupID, DeduplicationID: p.System.DeduplicationID,
			Timestamp: p.System.IngestionTime.Format("2006-01-02T15:04:05.000Z"), TargetRequestID: p.requestID,
		})
	}
	// A record that a crash repeats has the same id, and a FIFO queue drops the copy.
	record.ID = uuid.NewSHA1(uuid.NameSpaceURL, []byte(b.plan.ARN+strings.Join(entry.EventIDs, ""))).String()
	entry.Payload = event.Marshal(record)

	parameters := &types.SqsParameters{MessageAttributes: map[string]types.SqsMessageAttributeValue{
		"RETRY_ATTEMPTS": {DataType: new("Number"), StringValue: new(strconv.Itoa(record.RetryAttempts))},
	}}
	for name, value := range map[string]string{
		"ERROR_CODE": record.ErrorCode, "ERROR_MESSAGE": record.ErrorMessage, "EXHAUSTED_RETRY_CONDITION": record.ExhaustedRetryCondition,
		"SUBSCRIBER_ARN": record.SubscriberARN, "TARGET_ARN": record.TargetARN, "BUS_ARN": record.BusARN,
	} {
		parameters.MessageAttributes[name] = types.SqsMessageAttributeValue{DataType: new("String"), StringValue: &value}
	}
	if fifo {
		parameters.MessageGroupId, parameters.MessageDeduplicationId = &record.FailedMessages[0].EventGroupID, &record.ID
	}
	entry.Parameters.SQS = parameters
	return entry
}
