// Package jsonata compiles and evaluates JSONata as the Custom Event Bus does:
// version 2.0.6 without $eval, plus $hash, $uuid, $parse, $partition, $range
// and a seed for $random. The ?? and ?: operators of 2.1 work too.
//
// An Expression and every Value are immutable and safe for concurrent use. An
// evaluation does no I/O, and always ends within its Limits.
//
// Matching a regular expression starts the clock goroutine of regexp2, which
// stops by itself about two seconds after the last match. A test for leaked
// goroutines should ignore github.com/dlclark/regexp2.runClock.
package jsonata

import "terraform-provider-eventsv2/internal/jsonata/syntax"

// Error is a fault in an expression or in its evaluation, with JSONata's code
// for it and its position. Passing a limit has the code U1001.
type Error = syntax.Error

// Expression is a compiled expression.
type Expression struct {
	source string
	root   *syntax.Node
}

// Compile parses source, which is given without the service's {% %}
// delimiters. Its error is an *Error.
func Compile(source string) (*Expression, error) {
	root, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	return &Expression{source, root}, nil
}
