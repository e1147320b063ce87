package jsonata_test

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"terraform-provider-eventsv2/internal/jsonata"
)

// example's want is JSON, an error code, or "" for no value.
type example struct{ name, source, want string }

func outcome(tb testing.TB, source string, input jsonata.Value, env jsonata.Env) string {
	tb.Helper()
	result, err := compile(tb, source).Evaluate(input, env)
	if err != nil {
		return code(err)
	}
	return show(tb, result)
}

// patient keeps a slow machine from ending evaluations that are meant to finish.
func patient() jsonata.Env { return jsonata.Env{Limits: jsonata.Limits{Time: time.Minute}} }

func checkOnOrder(t *testing.T, examples []example) {
	t.Helper()
	for _, c := range examples {
		t.Run(c.name, func(t *testing.T) {
			if got := outcome(t, c.source, jsonata.FromJSON(order), patient()); got != c.want {
				t.Errorf("%s\n got %s\nwant %s", c.source, got, c.want)
			}
		})
	}
}

func TestAdditions(t *testing.T) {
	checkOnOrder(t, []example{
		{"parse keeps the last of a repeated key", `$parse('{"a": 1, "\\u0061": 2}').a`, "2"},
		{"no $eval", `$eval("1")`, "T1006"},
		{"MD5", `$hash("abc", "MD5")`, `"900150983cd24fb0d6963f7d28e17f72"`},
		{"SHA", `["SHA-1", "SHA-256", "SHA-384", "SHA-512"].$substring($hash("abc", $), 0, 8)`, `["a9993e36","ba7816bf","cb00753f","ddaf35a1"]`},
		{"algorithms are case-sensitive", `$hash("abc", "md5")`, "D3200"},
		{"parse", `$parse('{"z": 1.0, "a": null}')`, `{"z":1,"a":null}`},
		{"parse invalid JSON", `$parse("{a: 1}")`, "D3200"},
		{"partition", `$partition([1..5], 2)`, "[[1,2],[3,4],[5]]"},
		{"partition into nothing", `$partition([1], 0)`, "D3200"},
		{"range", `[[$range(0, 6, 3)], [$range(2, 1, -0.5)], [$range(1, 0, 1)]]`, "[[0,3,6],[2,1.5,1],[]]"},
		{"range needs its step", `$range(0, 6)`, "T0410"},
		{"range that never ends", `$range(0, 6, 0)`, "D3200"},
		{"range too long", `$range(0, 1e7, 1)`, "D2014"},
		{"a seed repeats", `[$random(7) = $random(7), $random(7) = $random(8), $random(7) < 1]`, "[true,false,true]"},
		{"??", `[missing ?? 1, note ?? 2, 0 ?? $error()]`, "[1,null,0]"},
		{"?:", `[missing ?: 1, note ?: 2, "" ?: 3, 4 ?: $error()]`, "[1,2,3,4]"},
	})
}

// In these the reference loses data, prints nonsense or never returns.
func TestDeparturesFromTheReference(t *testing.T) {
	checkOnOrder(t, []example{
		{"numeric keys keep their place", `{"b": 1, "2": 2, "1": 3}`, `{"b":1,"2":2,"1":3}`},
		{"a path from an indexed array constructor", `[{"a": 1}][0].a`, "1"},
		{"a repeated parameter takes each argument", `function($a, $b)<n+> { $a + $b }(1, 2)`, "3"},
		{"base64 beyond Latin-1 is UTF-8", `[$base64encode("€"), $base64decode("4oKs")]`, `["4oKs","€"]`},
		{"a zone half an hour west", `$fromMillis(0, (), "-0330")`, `"1969-12-31T20:30:00.000-03:30"`},
		{"a zone that is not an offset", `$fromMillis(0, (), "CET")`, "D3134"},
		{"a time out of range", `$fromMillis(1e17)`, "D1001"},
		{"zero with an exponent", `$formatNumber(0, "0.0e0")`, "U1001"},
		{"a transform cannot reach outside its copy", `({} ~> |$$.customer|{"name": "Bo"}|; customer.name)`, `"Ada"`},
	})
}

func TestEnvFixesClockAndChance(t *testing.T) {
	run := func(source string, seed byte) string {
		return outcome(t, source, nil, jsonata.Env{Now: time.UnixMilli(86_400_001), Random: rand.NewChaCha8([32]byte{seed})})
	}
	if got, want := run(`[$now(), $millis(), $now("[D]"), $toMillis("01:00", "[H]:[m]")]`, 0), `["1970-01-02T00:00:00.001Z",86400001,"2",90000000]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, source := range []string{"$uuid()", "$random()", "$shuffle([1..20])"} {
		if first, again, other := run(source, 1), run(source, 1), run(source, 2); first != again || first == other {
			t.Errorf("%s gave %s and %s for one seed, and %s for another", source, first, again, other)
		}
		if got := outcome(t, source+" = "+source, nil, jsonata.Env{}); got != "false" {
			t.Errorf("%s repeats itself", source)
		}
	}
	if id, err := uuid.Parse(strings.Trim(run("$uuid()", 1), `"`)); err != nil || id.Version() != 4 {
		t.Errorf("$uuid() = %v, %v; want version 4", id, err)
	}
}

func TestErrorMessages(t *testing.T) {
	for _, c := range []example{
		{"position", "(\n  'é' + 1)", "the left side of + must be a number, not a string at line 2, column 7 (T2001)"},
		{"argument", `$uppercase(1)`, "argument 1 of $uppercase must be a string, not a number at line 1, column 1 (T0410)"},
		{"after a callback", `1 + $single([1], function($v) { $v = 2 })`, "$single found no match at line 1, column 5 (D3139)"},
		{"control characters", `$error("a\u001b[2J")`, `"a\x1b[2J" at line 1, column 1 (D3137)`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := compile(t, c.source).Evaluate(nil, jsonata.Env{}); err == nil || err.Error() != c.want {
				t.Errorf("got %v\nwant %s", err, c.want)
			}
		})
	}
}

func TestGoroutinesShareExpressionsAndValues(t *testing.T) {
	const source = `($events ~> |$events.customer|{"x": 1}|; $events.items^(>qty)[$contains(sku, /[AB]/)].{sku: tags[]})`
	expression, env := compile(t, source), patient()
	env.Bindings = map[string]jsonata.Value{"events": jsonata.FromJSON(order)}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			result, err := expression.Evaluate(nil, env)
			if text, _ := jsonata.AppendJSON(nil, result); err != nil || string(text) != `[{"B":["z"]},{"A":["x","y"]}]` {
				t.Errorf("got %s, %v", text, err)
			}
		})
	}
	group.Wait()
}
