package jsonata_test

import (
	"encoding/json"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-eventsv2/internal/jsonata"
)

func addExpressions(f *testing.F) {
	for _, source := range []string{
		`items#$i[qty > 1]^(>price).{"a": %.customer.*, sku: [$i, tags[0]][]}`,
		`items@$a.items@$b[$a.qty < $b.qty]{$a.sku: **}`,
		`($f := function($n, $s)<n-s?:n> { $n ? $f($n - 1) : note ?? 'a\u00e9' }; $f(3)) /* c */`,
		`$ ~> |items|{"n": -qty % 2 in [1..3]}, "tags"| ~> $string(?, true)`,
		`$replace(customer.name, /(?<a>A)(d)?\b|[^x-z]{2}/i, "$1$$") & $match("ab", /./, 1) & $split("a b", " ", 3)`,
		`$reduce($zip($sort(items.qty), $distinct(items.tags)), $append) ~> $partition(2) ~> $map($spread)`,
		`$each($merge(items), function($v, $k) { $pad($substring($k, -2, 1), -5, "é") }) ~> $join(",")`,
		`$formatNumber(-1234.5, "#,##0.0#;(0.0e0)", {"zero-digit": "0"}) & $formatBase($round(12.5, -1), 2)`,
		`$parseInteger($formatInteger(1984, "Ww;o"), "w") & $formatInteger(12, "#,#00") & $formatInteger(4, "i")`,
		`$toMillis($fromMillis(1e12, "[Y,2-4][M01] [Dwo] [h]:[m] [PN] [z0]", "-0330"), "[Y][M01] [Dwo] [h]:[m] [P] [z]")`,
		`$parse($decodeUrl($base64decode("WzFd"))) ?: $hash($uuid(), "MD5") or $range(0, 3, 0.5)`,
	} {
		f.Add(source)
	}
}

func FuzzCompile(f *testing.F) {
	addExpressions(f)
	f.Fuzz(func(t *testing.T, source string) {
		expression, err := jsonata.Compile(source)
		if err != nil {
			if c := code(err); c[0] != 'S' && c != "U1001" {
				t.Fatal(err)
			}
			return
		}
		expression.AssumesOne("events")
		expression.Unbound()
		expression.HyphenatedFields()
		expression.ContextFields()
		expression.Constant()
	})
}

func FuzzEvaluate(f *testing.F) {
	addExpressions(f)
	input := jsonata.FromJSON(order)
	f.Fuzz(func(t *testing.T, source string) {
		expression, err := jsonata.Compile(source)
		if err != nil {
			return
		}
		result, err := expression.Evaluate(input, jsonata.Env{Limits: jsonata.Limits{Time: 20 * time.Millisecond, Memory: 1 << 18}})
		if code(err) == "U1000" {
			t.Fatal(err)
		}
		if text, err := jsonata.AppendJSON(nil, result); err == nil && !json.Valid(text) {
			t.Fatalf("the result is not JSON: %s", text)
		}
	})
}

// FuzzJSON checks that decoding and encoding keep what encoding/json reads.
func FuzzJSON(f *testing.F) {
	f.Add(order)
	f.Add(nest(20, `"\ud83d\ude00\n", -1.5e-9`))
	f.Fuzz(func(t *testing.T, text string) {
		var got, want any
		if !utf8.ValidString(text) || json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		unmarshal(t, []byte(show(t, jsonata.FromJSON(text))), &got)
		if !cmp.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
