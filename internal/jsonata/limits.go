package jsonata

import (
	"cmp"
	"time"
)

// Limits bound one evaluation. A zero field is the service's own limit. How the
// service counts is not published, so each is counted in the user's favour.
type Limits struct {
	// Time is 1 s by default.
	Time time.Duration
	// Depth, 100 by default, counts the calls in progress of functions that the
	// expression defines. A tail call replaces its caller.
	Depth int
	// Memory, 10 MiB by default, bounds the bytes that an evaluation has built
	// and still holds, and the size of its result. Reading the input is free.
	Memory int
}

func (l Limits) orDefaults() Limits {
	return Limits{cmp.Or(l.Time, time.Second), cmp.Or(l.Depth, 100), cmp.Or(l.Memory, 10<<20)}
}

const (
	codeLimit = "U1001"

	// maxEvalNesting protects the stack from recursion through deeply nested function bodies.
	maxEvalNesting = 20_000
	// maxRange is the most numbers that .. and $range may be asked for.
	maxRange = 10_000_000

	// A unit of work is roughly one node, one item or bytesPerWork of text.
	workPerClockCheck = 1024
	bytesPerWork      = 32

	// What is charged against Limits.Memory, besides text.
	itemBytes    = 8
	closureBytes = 64
)

// work counts effort, and looks at the clock once enough has been spent.
func (ev *evaluation) work(units int) {
	if ev.unclocked += units; ev.unclocked > workPerClockCheck {
		ev.timeLeft()
	}
}

func (ev *evaluation) timeLeft() time.Duration {
	ev.unclocked = 0
	left := ev.env.Limits.Time - time.Since(ev.began)
	if left <= 0 {
		ev.outOfTime()
	}
	return left
}

func (ev *evaluation) outOfTime() {
	ev.fail(codeLimit, "the evaluation ran for longer than its limit of %v", ev.env.Limits.Time)
}

// workOn counts one pass over the top level of v.
func (ev *evaluation) workOn(v Value) {
	switch v := v.(type) {
	case String:
		ev.work(len(v) / bytesPerWork)
	case *Array:
		ev.work(len(v.Items()))
	}
}

func (ev *evaluation) nest() {
	if ev.nesting++; ev.nesting > maxEvalNesting {
		ev.fail(codeLimit, "the evaluation is nested more than %d expressions deep", maxEvalNesting)
	}
}

// descend is called for each value of a walk, which shared or cyclic structure could make endless.
func (ev *evaluation) descend(depth int) {
	ev.work(1)
	if depth > maxValueDepth {
		ev.fail(codeLimit, "%v", errTooDeep)
	}
}

// charge accounts for bytes that are about to be held.
func (ev *evaluation) charge(bytes int) {
	if bytes > ev.env.Limits.Memory-ev.held {
		ev.outOfMemory()
	}
	ev.held += bytes
	ev.work(bytes / bytesPerWork)
}

func (ev *evaluation) outOfMemory() {
	ev.fail(codeLimit, "the evaluation needs more memory than its limit of %d bytes", ev.env.Limits.Memory)
}

func (ev *evaluation) push(items []Value, more ...Value) []Value {
	ev.charge(len(more) * itemBytes)
	return append(items, more...)
}

func (ev *evaluation) newString(text string) Value {
	ev.charge(len(text))
	return String(text)
}

// release refunds what was charged since ev.held was mark, except for what
// kept can hold. It waits until the limit is in sight, as measuring takes time.
func (ev *evaluation) release(mark int, kept ...Value) {
	if ev.held > mark && ev.held > ev.env.Limits.Memory/8 {
		m := measure{ev: ev, left: ev.held - mark, closuresHoldAll: true}
		m.items(kept, 0)
		ev.held = max(ev.pinned, ev.held-max(m.left, 0))
	}
}

// loop is the memory held when a loop began, and when it last released any.
type loop struct{ began, released int }

func (ev *evaluation) newLoop() loop { return loop{ev.held, ev.held} }

// releaseInLoop waits for enough garbage to pay for measuring what is carried round.
func (ev *evaluation) releaseInLoop(l *loop, carried ...Value) {
	if ev.held-l.released > ev.env.Limits.Memory/16 {
		ev.release(l.began, carried...)
		l.released = ev.held
	}
}

// checkResult refuses a result that is small only because its parts are shared.
func (ev *evaluation) checkResult(result Value) {
	m := measure{ev: ev, left: ev.env.Limits.Memory}
	if m.value(result, 0); m.left < 0 {
		ev.fail(codeLimit, "the result is larger than the limit of %d bytes", ev.env.Limits.Memory)
	}
}

// measure subtracts the size of values from left, and stops below zero.
type measure struct {
	ev              *evaluation
	left            int
	closuresHoldAll bool
}

func (m *measure) value(v Value, depth int) {
	m.ev.descend(depth)
	switch v := v.(type) {
	case nil, Null, Bool, Number, *builtin:
	case String:
		m.left -= len(v)
	case *Array:
		if m.left -= len(v.text); v.text == "" {
			m.left -= len(v.items) * itemBytes
			m.items(v.items, depth+1)
		}
	case *Object:
		if m.left -= len(v.text); v.text == "" {
			for i := 0; i < len(v.members) && m.left >= 0; i++ {
				m.left -= itemBytes + len(v.members[i].Key)
				m.value(v.members[i].Value, depth+1)
			}
		}
	default:
		if m.closuresHoldAll {
			m.left = -1
		}
	}
}

func (m *measure) items(items []Value, depth int) {
	for i := 0; i < len(items) && m.left >= 0; i++ {
		m.value(items[i], depth)
	}
}
