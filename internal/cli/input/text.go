// Package input reads the files that users hand to the commands.
package input

import (
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text reads UTF-8, or what a byte-order mark announces, as UTF-8. Any other
// encoding is an error: a guess would change the user's data.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
}

// NotText is the advice for encoding.ErrInvalidUTF8.
const NotText = "it is not UTF-8 text: save it as UTF-8, or as UTF-16 with a byte-order mark"
