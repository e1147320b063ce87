package input

import (
	"errors"
	"math"
	"strconv"
	"time"
)

// lastSecond is the end of the year 9999. A count of milliseconds lies far beyond it.
const lastSecond = 253402300799

// ParseTime reads the two spellings of a timestamp in AWS's JSON.
func ParseTime(text string) (time.Time, error) {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 && seconds <= lastSecond {
		return time.UnixMilli(int64(math.Round(seconds * 1e3))).UTC(), nil
	}
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}, errors.New("a timestamp is RFC 3339 with its zone, as in 2026-11-03T09:15:00Z, or seconds since 1970")
	}
	return instant, nil
}
