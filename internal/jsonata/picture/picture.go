// Package picture writes and reads numbers and times by the picture strings of
// XPath, as JSONata does. Where the reference implementation prints nonsense,
// as for a time zone of -0330, it follows the XPath specification.
package picture

import "fmt"

// maxLength bounds a picture, a field's width, and text that is read by a picture.
const maxLength = 1024

// Error is a fault in a picture or its argument, with JSONata's code for it.
type Error struct{ Code, Message string }

func (e *Error) Error() string { return e.Message }

func fault(code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

func checkLength(texts ...string) error {
	for _, text := range texts {
		if len(text) > maxLength {
			return fault("U1001", "a picture, and text that one reads, may be at most %d bytes long", maxLength)
		}
	}
	return nil
}
