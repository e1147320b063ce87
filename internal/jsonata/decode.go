package jsonata

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// FromJSON returns the value of validJSON. An array or object is decoded one
// level at a time, when something first reads it. As in JavaScript, numbers
// become 64-bit floats, and a repeated key has its last value.
func FromJSON(validJSON string) Value { return fromResult(gjson.Parse(validJSON), 0) }

// FromStrings returns an object of strings, with its keys in sorted order.
func FromStrings(values map[string]string) *Object {
	members := make([]Member, 0, len(values))
	for key, value := range values {
		members = append(members, Member{key, String(value)})
	}
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	return NewObject(members...)
}

// Each lazy level scans the text below it again. Past this many, the rest is
// decoded in one pass, so that deep nesting does not cost quadratic time.
const maxLazyLevels = 16

func fromResult(r gjson.Result, level uint8) Value {
	switch {
	case r.Type == gjson.String:
		return String(r.Str)
	case r.Type == gjson.Number:
		return Number(r.Num)
	case r.IsBool():
		return Bool(r.Type == gjson.True)
	case r.Type == gjson.Null:
		return Null{}
	case level > maxLazyLevels:
		return decodeWhole(r.Raw)
	case r.IsArray():
		return &Array{source: source{text: r.Raw, level: level}}
	default:
		return &Object{source: source{text: r.Raw, level: level}}
	}
}

func (a *Array) decode() {
	items := make([]Value, 0, 16)
	gjson.Result{Type: gjson.JSON, Raw: a.text}.ForEach(func(_, item gjson.Result) bool {
		items = append(items, fromResult(item, a.level+1))
		return true
	})
	a.items = make([]Value, len(items))
	copy(a.items, items)
}

func (o *Object) decode() {
	// Gathering on the stack first leaves one allocation, of the exact size.
	members := make([]Member, 0, 16)
	gjson.Result{Type: gjson.JSON, Raw: o.text}.ForEach(func(key, value gjson.Result) bool {
		members = append(members, Member{key.Str, fromResult(value, o.level+1)})
		return true
	})
	o.members = make([]Member, 0, len(members))
	for _, member := range members {
		o.set(member.Key, member.Value)
	}
}

// decodeWhole keeps its own stack, as the text may nest to any depth.
func decodeWhole(text string) Value {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var (
		values []Value // the keys and values of every array and object still open
		starts []int
	)
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		var value Value = Null{}
		switch token := token.(type) {
		case string:
			value = String(token)
		case bool:
			value = Bool(token)
		case json.Number:
			value = FromJSON(string(token))
		case json.Delim:
			if token == '[' || token == '{' {
				starts = append(starts, len(values))
				continue
			}
			start := starts[len(starts)-1]
			value = closeContainer(token, values[start:])
			values, starts = values[:start], starts[:len(starts)-1]
		}
		if len(starts) == 0 {
			return value
		}
		values = append(values, value)
	}
	return Null{}
}

func closeContainer(closer json.Delim, values []Value) Value {
	if closer == ']' {
		return NewArray(slices.Clone(values)...)
	}
	object := &Object{}
	for pair := range slices.Chunk(values, 2) {
		key, _ := pair[0].(String)
		object.set(string(key), pair[1])
	}
	return object
}
