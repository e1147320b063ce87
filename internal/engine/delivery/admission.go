package delivery

import (
	"sync/atomic"
	"time"
)

const (
	// maxTurns is how many subscribers start work at a time. The others wait in
	// line, where their events gather into fuller batches.
	maxTurns = 64
	// turnLength is the longest that a subscriber keeps others waiting. After
	// it, one with a slow target or a long backlog works on without a turn.
	turnLength = 25 * time.Millisecond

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

// enter waits for a turn, and returns the function to call when the work is done.
func (a *admission) enter() (leave func()) {
	a.turns <- struct{}{}
	a.working.Add(1)
	expiry := time.AfterFunc(turnLength, func() { <-a.turns })
	return func() {
		a.working.Add(-1)
		if expiry.Stop() {
			<-a.turns
		}
	}
}

func (a *admission) callsEach() int {
	return int(min(max(sharedCalls/max(a.working.Load(), 1), 1), maxCalls))
}
