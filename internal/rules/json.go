package rules

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const encodeOnce = "Build it with one call of jsonencode() on an object. Text that is JSON already, from file() or a heredoc, needs none."

// objectFault says why text is not a JSON object, in words that follow "it", or is empty if it is one.
// It never quotes the text.
func objectFault(text string) string {
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); errors.As(err, &syntax) {
		before := text[:max(syntax.Offset-1, 0)]
		line := before[strings.LastIndexByte(before, '\n')+1:]
		return fmt.Sprintf("is not valid JSON at line %d, column %d", strings.Count(before, "\n")+1, utf8.RuneCountInString(line)+1)
	}
	switch root := gjson.Parse(text); {
	case root.IsObject():
		return ""
	case gjson.Parse(root.Str).IsObject():
		return "is a JSON string that holds an object, so it was encoded twice"
	default:
		return "is not a JSON object"
	}
}
