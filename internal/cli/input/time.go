package input

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// Seconds since 1970 lie between the years 1973 and 9999. A date such as
// 20261103 lies below them, and a count of milliseconds above.
const firstSecond, lastSecond = 100_000_000, 253_402_300_799

// ParseTime reads the two spellings of a timestamp in AWS's JSON.
func ParseTime(text string) (time.Time, error) {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= firstSecond && seconds <= lastSecond {
		return time.UnixMilli(int64(math.Round(seconds * 1e3))).UTC(), nil
	}
	// The AWS CLI also takes a space for the T, and an offset without its colon.
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if instant, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return instant, nil
		}
	}
	return time.Time{}, errors.New("a timestamp is RFC 3339 with its zone, as in 2026-11-03T09:15:00Z, or seconds since 1970")
}
