package client

import (
	"cmp"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
)

const (
	// defaultMaxRetries is that of hashicorp/aws.
	defaultMaxRetries = 25
	// unreachableAttempts take three seconds at most: long enough for a restart, short enough for a wrong address.
	unreachableAttempts = 5
	firstDelay          = 200 * time.Millisecond
	longestDelay        = 10 * time.Second
)

// newRetryer suits many calls at once against a service that throttles them.
// sdkAttempts is AWS_MAX_ATTEMPTS or its like in a profile, or zero.
func newRetryer(maxRetries *int, sdkAttempts int) aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = cmp.Or(sdkAttempts, defaultMaxRetries+1)
		if maxRetries != nil {
			o.MaxAttempts = *maxRetries + 1
		}
		// The SDK's quota is shared by all calls, so a burst of throttling would fail those that come after it.
		o.RateLimiter = ratelimit.None
		o.Retryables = append([]retry.IsErrorRetryable{retry.IsErrorRetryableFunc(isLasting)}, o.Retryables...)
		o.Backoff = retry.BackoffDelayerFunc(backOff)
	})
}

// isLasting rules out failures that the SDK takes for passing ones.
func isLasting(err error) aws.Ternary {
	_, overQuota := errors.AsType[*types.LimitExceededException](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if overQuota || untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return aws.FalseTernary
	}
	return aws.UnknownTernary
}

func backOff(attempt int, err error) (time.Duration, error) {
	if network, ok := errors.AsType[*net.OpError](err); ok && (network.Op == "dial" || network.Op == "proxyconnect") && attempt >= unreachableAttempts {
		return 0, err
	}
	return rand.N(min(firstDelay<<min(attempt-1, 10), longestDelay)), nil
}
