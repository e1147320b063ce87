package jsonata_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform-provider-eventsv2/internal/fixture"
	"terraform-provider-eventsv2/internal/jsonata"
)

// suiteCase is a case of the JSONata 2.0.6 test suite.
type suiteCase struct {
	Name, Expr, Dataset, Error         string
	Data, Result                       json.RawMessage
	Bindings                           map[string]json.RawMessage
	Syntax, Unordered, Eval, Surrogate bool
	Timelimit, Depth                   int
}

func TestReferenceSuite(t *testing.T) {
	var datasets map[string]json.RawMessage
	unmarshal(t, fixture.Shared(t, "cases/jsonata-datasets.json"), &datasets)
	passed, total := 0, 0
	for line := range bytes.Lines(fixture.Shared(t, "cases/jsonata.jsonl")) {
		var c suiteCase
		unmarshal(t, line, &c)
		if c.Dataset != "" {
			c.Data = datasets[c.Dataset]
		}
		total++
		t.Run(c.Name, func(t *testing.T) {
			expression, err := jsonata.Compile(c.Expr)
			if (err != nil) != c.Syntax {
				t.Fatalf("Compile(%q): %v; want a syntax error: %v", c.Expr, err, c.Syntax)
			}
			var result jsonata.Value
			if err == nil {
				result, err = expression.Evaluate(c.input(), c.env())
			}
			switch {
			case c.Eval:
				// The service removes $eval, so calling it is an error like any unknown function.
				if code(err) != "T1006" {
					t.Errorf("%s: got %v, %v; want T1006", c.Expr, result, err)
				}
			case c.Surrogate:
				// Go's JSON decoder replaces the lone surrogate before we see it. The
				// reference refuses to encode a surrogate, and encodes its replacement as we do.
				if result != jsonata.String("%EF%BF%BD") {
					t.Errorf("%s: got %v, %v; want U+FFFD encoded", c.Expr, result, err)
				}
			default:
				if c.check(t, result, err); !t.Failed() {
					passed++
				}
			}
		})
	}
	t.Logf("%d of %d cases give the reference's result", passed, total)
}

func (c suiteCase) input() jsonata.Value {
	if c.Data == nil {
		return nil
	}
	return jsonata.FromJSON(string(c.Data))
}

func (c suiteCase) env() jsonata.Env {
	env := jsonata.Env{Bindings: map[string]jsonata.Value{}}
	for name, value := range c.Bindings {
		env.Bindings[name] = jsonata.FromJSON(string(value))
	}
	// The suite counts nested expressions, three for each call of its recursive
	// functions, and has no limit on memory. Only a case that never ends should
	// run out of time, however slow the machine.
	env.Limits = jsonata.Limits{Depth: c.Depth / 3, Memory: 1 << 30, Time: time.Minute}
	if c.Error != "" && c.Timelimit > 0 {
		env.Limits.Time = time.Duration(c.Timelimit) * time.Millisecond
	}
	return env
}

func (c suiteCase) check(t *testing.T, result jsonata.Value, err error) {
	t.Helper()
	if code(err) != c.Error {
		t.Fatalf("%s: got error %v, want %q", c.Expr, err, c.Error)
	}
	if (result == nil) != (c.Result == nil) {
		t.Fatalf("%s: got %s, want %s", c.Expr, show(t, result), c.Result)
	}
	if result == nil {
		return
	}
	var got, want any
	unmarshal(t, []byte(show(t, result)), &got)
	unmarshal(t, c.Result, &want)
	var options cmp.Options
	if c.Unordered {
		options = append(options, cmpopts.SortSlices(func(a, b any) bool { return fmt.Sprint(a) < fmt.Sprint(b) }))
	}
	if !cmp.Equal(got, want, options) {
		t.Errorf("%s: got %s, want %s", c.Expr, show(t, result), c.Result)
	}
}

func unmarshal(tb testing.TB, text []byte, into any) {
	tb.Helper()
	if err := json.Unmarshal(text, into); err != nil {
		tb.Fatal(err)
	}
}

// code returns JSONata's code for err, or "" for no error.
func code(err error) string {
	if fault, ok := errors.AsType[*jsonata.Error](err); ok {
		return fault.Code
	} else if err != nil {
		return "not an *Error: " + err.Error()
	}
	return ""
}

// show returns v as JSON, or "" for no value.
func show(tb testing.TB, v jsonata.Value) string {
	tb.Helper()
	if v == nil {
		return ""
	}
	text, err := jsonata.AppendJSON(nil, v)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func compile(tb testing.TB, source string) *jsonata.Expression {
	tb.Helper()
	expression, err := jsonata.Compile(source)
	if err != nil {
		tb.Fatal(err)
	}
	return expression
}
