package delivery

import (
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"

	"terraform-provider-eventsv2/internal/engine/store"
)

const maxRetryDelay = 5 * time.Minute

// exhausted names the limit that a failed attempt has reached, if any. An
// event's age counts from its first attempt, so that a backlog gets its retries.
func exhausted(policy *types.RetryPolicy, history store.Retry, now time.Time) string {
	switch {
	case history.Attempts > int(*policy.MaxRetryAttempts):
		return "MaximumRetryAttempts"
	case !now.Before(deadline(policy, history)):
		return "MaximumEventAgeInSeconds"
	default:
		return ""
	}
}

// nextAttempt is after the backoff, or at the age limit if that comes first.
func nextAttempt(policy *types.RetryPolicy, history store.Retry, now time.Time, first time.Duration) time.Time {
	next := now.Add(backoff(first, history.Attempts, rand.Float64()))
	if last := deadline(policy, history); last.Before(next) {
		return last
	}
	return next
}

// deadline has the store's precision, so that an attempt that is due then is not early.
func deadline(policy *types.RetryPolicy, history store.Retry) time.Time {
	return history.FirstAttempt.Add(seconds(policy.MaxEventAgeInSeconds)).Truncate(time.Microsecond)
}

// backoff doubles the first delay after each failure. A jitter from 0 to 1 adds up to a twentieth.
func backoff(first time.Duration, failures int, jitter float64) time.Duration {
	delay := first
	for ; failures > 1 && delay < maxRetryDelay; failures-- {
		delay = min(2*delay, maxRetryDelay)
	}
	return delay + time.Duration(jitter*float64(delay)/20)
}
