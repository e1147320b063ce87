package invoke

import (
	"context"
	"sync"
	"time"
)

// memo holds one value per key. Its keys come from subscribers' definitions,
// never from events, so it needs no eviction.
type memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]V
}

func (m *memo[K, V]) get(key K, create func() V) V {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	value, found := m.values[key]
	if !found {
		if m.values == nil {
			m.values = map[K]V{}
		}
		value = create()
		m.values[key] = value
	}
	return value
}

// expiring holds a fetched value for a while. Callers share one fetch, and each
// waits for it no longer than its own context allows.
type expiring[V comparable] struct {
	lock  chan struct{}
	value V
	until time.Time
}

func newExpiring[V comparable]() *expiring[V] {
	return &expiring[V]{lock: make(chan struct{}, 1)}
}

func (e *expiring[V]) get(ctx context.Context, fetch func() (V, time.Duration, error)) (value V, err error) {
	if err := acquire(ctx, e.lock); err != nil {
		return value, err
	}
	defer func() { <-e.lock }()
	if now := time.Now(); !now.Before(e.until) {
		fetched, lifetime, err := fetch()
		if err != nil {
			return value, err
		}
		e.value, e.until = fetched, now.Add(lifetime)
	}
	return e.value, nil
}

// drop forgets a value that proved stale, unless it has been replaced already.
func (e *expiring[V]) drop(ctx context.Context, stale V) {
	if acquire(ctx, e.lock) == nil {
		if e.value == stale {
			e.until = time.Time{}
		}
		<-e.lock
	}
}

func acquire(ctx context.Context, lock chan<- struct{}) error {
	select {
	case lock <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
