package jsonata

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// Past these, a text is decoded and written again, which has no such limits.
	maxVerbatimDepth = 16
	maxVerbatimKeys  = 64
	// exactDigits is how many digits always survive the way through a float.
	exactDigits = 15
)

// copies reports whether the source text of a value is what encoding the value
// would write. Most events are, and a check costs a fraction of decoding them.
func (e *encoder) copies(text string, depth int) bool {
	return text != "" && !e.indent && depth+maxVerbatimDepth <= maxValueDepth && canonical(text) && utf8.ValidString(text)
}

func (e *encoder) verbatim(text string) error {
	if e.out = append(e.out, text...); len(e.out) > e.limit {
		return errTooLong
	}
	return nil
}

// canonical reports whether valid JSON is sure to be free of spaces, repeated
// keys, and strings and numbers that have a plainer spelling.
func canonical(text string) bool {
	// keys are those of the objects that are open, and starts says where each one's begin.
	keys, starts := make([]string, 0, maxVerbatimKeys), make([]int, 0, maxVerbatimDepth)
	for i := 0; i < len(text); {
		length := 1
		switch c := text[i]; c {
		case ',', ':':
		case '{', '[':
			if len(starts) == maxVerbatimDepth {
				return false
			}
			starts = append(starts, len(keys))
		case '}', ']':
			if len(starts) == 1 {
				return i == len(text)-1
			}
			keys, starts = keys[:starts[len(starts)-1]], starts[:len(starts)-1]
		case 't', 'n':
			length = len("true")
		case 'f':
			length = len("false")
		case '"':
			if length = canonicalString(text[i:]); strings.HasPrefix(text[i+length:], ":") {
				key := text[i : i+length]
				if len(keys) == maxVerbatimKeys || slices.Contains(keys[starts[len(starts)-1]:], key) {
					return false
				}
				keys = append(keys, key)
			}
		default:
			length = canonicalNumber(text[i:])
		}
		if length == 0 {
			return false
		}
		i += length
	}
	return false
}

// canonicalString returns the length of the string that starts text, or 0 if it has an escape that may be needless.
func canonicalString(text string) int {
	for i := 1; i < len(text)-1; i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			if i++; text[i] == 'u' || text[i] == '/' {
				return 0
			}
		}
	}
	return 0
}

// canonicalNumber returns the length of the plain decimal that starts text, or 0.
// An exponent is left over, to fail as the next number.
func canonicalNumber(text string) int {
	length, fraction := 0, false
	for ; length < len(text) && (text[length] >= '0' && text[length] <= '9' || text[length] == '-' || text[length] == '.'); length++ {
		fraction = fraction || text[length] == '.'
	}
	number := text[:length]
	if length > exactDigits || number == "-0" || fraction && (strings.HasSuffix(number, "0") || strings.Contains(number, ".000000")) {
		return 0
	}
	return length
}
