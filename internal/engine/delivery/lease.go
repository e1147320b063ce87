package delivery

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"terraform-provider-eventsv2/internal/engine/store"
)

const (
	heartbeatInterval = 750 * time.Millisecond
	// leaseTerm is how long a dead node keeps its subscribers from the others.
	leaseTerm = 3 * time.Second
)

// heartbeat renews the lease, takes the free shards of the node's share, and
// gives up the others once they are at rest. It reports whether the node then
// holds exactly its share.
func (n *node) heartbeat(leaving bool) (balanced bool, err error) {
	self := store.Node{ID: n.id, Resident: n.residents.Load() > 0 && !leaving}
	inUse, started := n.shardsInUse(), time.Now()
	var wanted store.Shards
	err = n.Store.Write(context.Background(), func(tx *store.Tx) error {
		objection, err := n.Objection(tx.Reader)
		if err != nil {
			return err
		}
		if objection != "" {
			return store.ErrFenced
		}
		if n.joined {
			if err := tx.Fence(n.id); err != nil {
				return err
			}
		}
		others, err := tx.OtherNodes(n.id)
		if err != nil {
			return err
		}
		if wanted = 0; !leaving {
			wanted = share(self, others)
		}
		self.Shards = wanted
		for _, other := range others {
			self.Shards &^= other.Shards
		}
		self.Shards |= inUse
		return tx.Renew(self, leaseTerm)
	})
	if err != nil {
		return false, err
	}
	n.joined = true
	n.leasedUntil.Store(new(started.Add(leaseTerm)))
	n.serve(wanted & self.Shards)
	return self.Shards == wanted, nil
}

// share gives each resident a run of shards, over which ShardOf spreads even a few subscribers evenly.
func share(self store.Node, others []store.Node) store.Shards {
	residents := slices.DeleteFunc(slices.Clone(others), func(other store.Node) bool { return !other.Resident })
	if !self.Resident && len(residents) > 0 {
		return 0
	}
	place, _ := slices.BinarySearchFunc(residents, self.ID, func(other store.Node, id string) int { return strings.Compare(other.ID, id) })
	var shards store.Shards
	for shard := 64 * place / (len(residents) + 1); shard < 64*(place+1)/(len(residents)+1); shard++ {
		shards |= 1 << shard
	}
	return shards
}

// awaitLease holds a call back while another node may have taken over. It reports whether the call may go.
func (n *node) awaitLease(subscriber int64) bool {
	for time.Now().After(*n.leasedUntil.Load()) {
		if !n.serves(subscriber) || !sleep(n.calls, pollInterval) {
			return false
		}
	}
	return n.calls.Err() == nil
}

// record commits progress under the lease. It tries for as long as the node
// lasts, since giving up would repeat a call that is already made.
func (n *node) record(apply func(*store.Tx) error) error {
	for {
		err := n.write(apply)
		if err == nil || errors.Is(err, store.ErrFenced) {
			return err
		}
		n.fault("Cannot record a delivery", err)
		if !sleep(n.life, faultPause) {
			return err
		}
	}
}

func (n *node) write(apply func(*store.Tx) error) error {
	err := n.Store.Write(context.Background(), func(tx *store.Tx) error {
		if err := tx.Fence(n.id); err != nil {
			return err
		}
		return apply(tx)
	})
	if errors.Is(err, store.ErrFenced) {
		n.evict()
	}
	return err
}
