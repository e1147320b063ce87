package delivery

import (
	"sync/atomic"
	"time"
)

const (
	// maxTurns is how many idle subscribers start work at a time. While the
	// processor or the store is the limit the others wait in line, where their
	// events gather into fuller batches.
	maxTurns = 16
	// A turn lasts until the first batch is recorded, unless the target takes
	// longer than slowCall or the whole takes longer than maxTurn. The
	// subscriber then works on without a turn, and holds up nobody.
	slowCall = 10 * time.Millisecond
	maxTurn  = 250 * time.Millisecond

	// The working subscribers divide sharedCalls among them. Each may have
	// from one to maxCalls in flight, whatever the others do.
	sharedCalls = 256
	maxCalls    = 16
)

// admission bounds the work in progress without letting one subscriber starve another.
type admission struct {
	turns   chan struct{}
	working atomic.Int64
}

// turn is a subscriber's admission, from when it starts work until it has none in flight.
type turn struct {
	*admission
	yielded atomic.Bool
	expiry  *time.Timer
}

func (a *admission) enter() *turn {
	a.turns <- struct{}{}
	a.working.Add(1)
	t := &turn{admission: a}
	t.expiry = time.AfterFunc(maxTurn, t.yield)
	return t
}

// yield lets the next in line start.
func (t *turn) yield() {
	if !t.yielded.Swap(true) {
		<-t.turns
	}
}

func (t *turn) leave() {
	t.expiry.Stop()
	t.yield()
	t.working.Add(-1)
}

func (a *admission) callsEach() int {
	return int(min(max(sharedCalls/max(a.working.Load(), 1), 1), maxCalls))
}
