package jsonata

import (
	"io"
	"math"
	"math/rand/v2"

	"github.com/google/uuid"
)

// chance returns a generator seeded from the environment.
func (ev *evaluation) chance() *rand.ChaCha8 {
	var seed [32]byte
	if _, err := io.ReadFull(ev.env.Random, seed[:]); err != nil {
		ev.fail(codeAdded, "cannot read random bytes: %v", err)
	}
	return rand.NewChaCha8(seed)
}

func fnUUID(ev *evaluation, _ []Value) Value {
	return ev.newString(uuid.Must(uuid.NewRandomFromReader(ev.chance())).String())
}

// fnRandom is repeatable for a seed, but the service's algorithm is not known, and its numbers will differ.
func fnRandom(ev *evaluation, args []Value) Value {
	if args[0] != nil {
		return Number(rand.New(rand.NewPCG(math.Float64bits(number(args[0])), 0)).Float64())
	}
	return Number(rand.New(ev.chance()).Float64())
}

func fnShuffle(ev *evaluation, args []Value) Value {
	items := ev.push(nil, itemsOf(args[0])...)
	rand.New(ev.chance()).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return NewArray(items...)
}
