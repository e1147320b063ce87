package syntax_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-eventsv2/internal/jsonata/syntax"
)

func TestErrors(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"empty", " ", "S0207 1:2"},
		{"unclosed string", "a &\n  'é' & 'b", "S0101 2:9"},
		{"number out of range", "1e999", "S0102 1:1"},
		{"unknown escape", `"a\q"`, "S0103 1:3"},
		{"short Unicode escape", `"\u12"`, "S0104 1:2"},
		{"unclosed backtick", "a.`b", "S0105 1:3"},
		{"unclosed comment", "1 /* a", "S0106 1:3"},
		{"unquoted colon", "$events.aws:EventId", "S0201 1:12"},
		{"wrong closer", "[1)", "S0202 1:3"},
		{"missing closer", "$f(1", "S0203 1:5"},
		{"unknown operator", "!a", "S0204 1:1"},
		{"parameter without $", "function(a){1}", "S0208 1:10"},
		{"filter after grouping", "$a{'k':1}[0]", "S0209 1:10"},
		{"two groupings", "a{'k':1}{'k':1}", "S0210 1:9"},
		{"double equals", "a == 1", "S0211 1:4"},
		{"assignment to a field", "a := 1", "S0212 1:1"},
		{"number as a step", "a.0", "S0213 1:3"},
		{"focus without $", "a@b", "S0214 1:3"},
		{"focus after a filter", "a[0]@$b", "S0215 1:5"},
		{"focus after sorting", "a^(b)@$c", "S0216 1:6"},
		{"no parent", "a.%.%", "S0217 1:5"},
		{"empty regular expression", "$f(//)", "S0301 1:4"},
		{"unclosed regular expression", "$f(/a", "S0302 1:4"},
		{"invalid regular expression", "$f(/+/)", "S0303 1:4"},
		{"parameters on a number", "function($a)<n<n>>{1}", "S0401 1:13"},
		{"parameters in a choice", "function($a)<(a<n>)>{1}", "S0402 1:13"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := syntax.Parse(c.source)
			fault, ok := errors.AsType[*syntax.Error](err)
			if !ok || fmt.Sprintf("%s %d:%d", fault.Code, fault.Line, fault.Column) != c.want {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
}

func TestOnlyDepthIsLimited(t *testing.T) {
	const size = 1 << 18
	repeat := func(text string) string { return strings.Repeat(text, size/len(text)) }
	nested := func(depth int) string { return strings.Repeat("(", depth-1) + "1" + strings.Repeat(")", depth-1) }
	for _, c := range []struct {
		name, source string
		refused      bool
	}{
		{"at the limit", nested(syntax.MaxNesting), false},
		{"past the limit", nested(syntax.MaxNesting + 1), true},
		{"brackets", repeat("("), true},
		{"negations", repeat("-"), true},
		{"calls of calls", "$f" + repeat("()"), true},
		{"parents", "a" + repeat(".b.%"), true},
		{"operators", "a" + repeat("&b+1"), false},
		{"steps", "a" + repeat(".b"), false},
		{"filters", "a" + repeat("[0]"), false},
		{"a long regular expression", "/" + repeat("a") + "/", false},
		{"large counts in a regular expression", "/(?:a{2000000000}){2000000000}/", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := syntax.Parse(c.source)
			if (err != nil) != c.refused || err != nil && !strings.Contains(err.Error(), "U1001") {
				t.Errorf("got %v, want a refusal: %v", err, c.refused)
			}
		})
	}
}
