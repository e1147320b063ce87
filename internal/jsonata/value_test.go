package jsonata_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"terraform-provider-eventsv2/internal/jsonata"
)

func nest(depth int, inner string) string {
	return strings.Repeat(`{"a":[`, depth/2) + inner + strings.Repeat("]}", depth/2)
}

func TestJSONRoundTrip(t *testing.T) {
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, `,"k%d":%d`, i, i)
	}
	for _, c := range []example{
		{"order and null", ` { "z" : null , "a" : [ true , false , { } , [ ] ] } `, `{"z":null,"a":[true,false,{},[]]}`},
		{"numbers", `[1.0, -0, 1E2, 0.0000001, 1e21, 12345678901234567890]`, `[1,0,100,1e-7,1e+21,12345678901234567000]`},
		{"escapes", `{"\u0061\"": "\/\ud83d\ude00\u2028\t\u0000<"}`, "{\"a\\\"\":\"/😀\u2028\\t\\u0000<\"}"},
		{"a lone surrogate", `"\ud83d\u0041"`, "\"\uFFFDA\""},
		{"a repeated key", `{"a": 1, "b": 2, "a": 3}`, `{"a":3,"b":2}`},
		{"a repeated key among many", `{"a":1` + wide.String() + `,"a":2}`, `{"a":2` + wide.String() + "}"},
		{"past the lazy levels", nest(40, `{"z": 1.0, "b": null, "z": "x"}, true`), nest(40, `{"z":"x","b":null},true`)},
		{"a scalar", ` "s" `, `"s"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := show(t, jsonata.FromJSON(c.source)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestConstructors(t *testing.T) {
	value := jsonata.NewArray(jsonata.NewObject(
		jsonata.Member{Key: "Metadata", Value: jsonata.FromJSON(`{"a": "1", "b": "2"}`)},
		jsonata.Member{Key: "absent"},
		jsonata.Member{Key: "Data", Value: jsonata.Null{}},
	))
	if got, want := show(t, value), `[{"Metadata":{"a":"1","b":"2"},"Data":null}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAppendJSONRefuses(t *testing.T) {
	function, err := compile(t, `[$sum]`).Evaluate(nil, jsonata.Env{})
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]jsonata.Value{
		"function": function,
		"infinite": jsonata.Number(math.Inf(1)),
		"nested":   jsonata.FromJSON(nest(10_004, "1")),
	} {
		if text, err := jsonata.AppendJSON([]byte("kept"), value); err == nil || !strings.Contains(err.Error(), name) || string(text) != "kept" {
			t.Errorf("%s: got %.20q, %v", name, text, err)
		}
	}
}
