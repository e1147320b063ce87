package delivery

import (
	"strings"
	"sync"
	"time"
	"unicode"

	"terraform-provider-eventsv2/internal/engine/report"
	"terraform-provider-eventsv2/internal/engine/store"
	"terraform-provider-eventsv2/internal/target"
)

// Recording what each event's target was sent would double the store's writes,
// so it is done for this many kilobytes a second, after a burst.
const (
	recordedKBPerSecond = 100
	recordedKBInBurst   = 8000
)

// allowance is a token bucket, kept as the time at which it will be full again.
type allowance struct {
	mu   sync.Mutex
	full time.Time
}

func (a *allowance) take(bytes int, now time.Time) bool {
	const perKB = time.Second / recordedKBPerSecond
	a.mu.Lock()
	defer a.mu.Unlock()
	debt := max(a.full.Sub(now), 0) + time.Duration(1+bytes>>10)*perKB
	if debt > recordedKBInBurst*perKB {
		return false
	}
	a.full = now.Add(debt)
	return true
}

// InputOf is what a target is sent for an entry.
func InputOf(entry *target.Entry) *store.Input {
	payload, _ := report.Text(entry.Payload)
	return &store.Input{Payload: payload, Parameters: entry.Parameters.JSON()}
}

func (b *batch) input(p *parcel) *store.Input {
	if p.entry == nil || !b.node.recording.take(len(p.entry.Payload), b.ended) {
		return nil
	}
	return InputOf(p.entry)
}

// delivered leaves no record if there is nothing to say but that the first attempt succeeded.
func (b *batch) delivered(p *parcel, attempts int) {
	input, forwarded := b.input(p), p.reply.Forwarded[p.System.EventID]
	if input != nil || forwarded != "" || attempts > 1 {
		b.outcomes = append(b.outcomes, &store.Outcome{
			Seq: p.Seq, Subscriber: b.plan.ID, Status: report.Delivered, Attempts: attempts, Input: input, Forwarded: forwarded,
		})
	}
}

func (b *batch) failed(parcels []*parcel, history store.Retry, status report.Status, reason report.Reason) {
	for _, p := range parcels {
		outcome := &store.Outcome{
			Seq: p.Seq, Subscriber: b.plan.ID, Status: status, Reason: reason,
			Attempts: history.Attempts, Failure: history.Failure, Input: b.input(p),
		}
		if p.failure != nil {
			outcome.Failure = storedFailure(p.failure)
		}
		if status == report.Pending {
			outcome.NextAttempt = history.Due
		}
		b.outcomes = append(b.outcomes, outcome)
	}
}

// storedFailure adds the cause to the service's message, which for most codes explains nothing.
func storedFailure(failure *target.Failure) store.Failure {
	message := failure.Message
	if failure.Cause != "" && failure.Cause != message {
		message += " Cause: " + failure.Cause
	}
	return store.Failure{Code: string(failure.Code), Message: shorten(message), Cause: shorten(failure.Cause)}
}

// shorten keeps to the length of a dead-letter record's message, and to the
// characters that SQS takes in an attribute: a target's answer may hold anything.
func shorten(message string) string {
	const maxCharacters = 1024
	characters := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, message))
	return string(characters[:min(len(characters), maxCharacters)])
}
