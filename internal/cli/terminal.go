package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// terminal writes lines in which events, names and answers stay text: they
// cannot move the cursor, start a line of their own or turn the writing around.
type terminal struct {
	out io.Writer
	// err is the first failed write.
	err error
}

func (t *terminal) line(format string, args ...any) {
	t.write(escape(fmt.Sprintf(format, args...)) + "\n")
}

// paragraph writes text that may have several lines. Those after the first are
// always indented, so that none can pass for one of our own.
func (t *terminal) paragraph(indent, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			t.line("%s%s", indent, strings.TrimLeft(line, "\t"))
			indent = cmp.Or(indent, "  ")
		}
	}
}

// json writes a value on one line. Our escapes are JSON's, so it means the same.
func (t *terminal) json(value any) { t.write(t.encode(value) + "\n") }

func (t *terminal) encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	t.err = cmp.Or(t.err, encoder.Encode(value))
	return escape(strings.TrimSuffix(text.String(), "\n"))
}

func (t *terminal) write(text string) {
	if t.err == nil {
		_, t.err = io.WriteString(t.out, text)
	}
}

func escape(text string) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	for _, r := range text {
		switch {
		case r == '\n':
			escaped.WriteString(`\n`)
		case unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&escaped, `\u%04x`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// count spells a number of things.
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
