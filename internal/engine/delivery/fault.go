package delivery

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// faultPause is the wait before work that met a fault is done again.
	faultPause = 500 * time.Millisecond
	// faultQuiet is the least time between two log lines on one kind of fault.
	faultQuiet = 10 * time.Second
)

type faultLog struct {
	mu     sync.Mutex
	logged map[string]time.Time
	last   string
	lastAt time.Time
}

func (s *Service) fault(what string, err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	f := &s.faults
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last, f.lastAt = what+": "+err.Error(), time.Now()
	if time.Since(f.logged[what]) >= faultQuiet {
		f.logged[what] = f.lastAt
		s.Logger.Error(what, "error", err)
	}
}

// Fault describes the last fault of the engine or the store since a time, or is empty.
func (s *Service) Fault(since time.Time) string {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	if s.faults.lastAt.Before(since) {
		return ""
	}
	return s.faults.last
}
