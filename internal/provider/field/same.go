package field

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// SameJSON reports whether two texts are one JSON value, whatever their spacing,
// escapes and key order. Numbers are compared as written.
func SameJSON(a, b string) bool {
	if a == b {
		return true
	}
	valueA, okA := decodeJSON(a)
	valueB, okB := decodeJSON(b)
	return okA && okB && reflect.DeepEqual(valueA, valueB)
}

func decodeJSON(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&value) == nil
	return value, ok
}

// SameInstant reports whether two RFC 3339 timestamps are one moment, to the
// millisecond that the wire format keeps.
func SameInstant(a, b string) bool {
	timeA, errA := time.Parse(time.RFC3339, a)
	timeB, errB := time.Parse(time.RFC3339, b)
	return errA == nil && errB == nil && timeA.Sub(timeB).Abs() < time.Millisecond
}

// BothBlank reports whether neither text has anything but white space.
func BothBlank(a, b string) bool {
	return strings.TrimSpace(a) == "" && strings.TrimSpace(b) == ""
}
