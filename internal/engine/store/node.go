package store

import (
	"database/sql"
	"errors"
	"time"
)

// ErrFenced says that a node has lost its lease, and must not record progress.
var ErrFenced = errors.New("the node has lost its lease")

// Shards is a set of the 64 shards that subscribers fall into.
type Shards uint64

// ShardOf returns the set that holds only a subscriber's shard.
func ShardOf(subscriber int64) Shards {
	// Fibonacci hashing, since ids can come at any regular interval.
	return 1 << (uint64(subscriber) * 0x9e3779b97f4a7c15 >> 58)
}

// Node is a process's lease on some shards.
type Node struct {
	ID string
	// Resident is set for a node that stays, and so takes an even share.
	Resident bool
	Shards   Shards
}

func (r Reader) now() (int64, error) {
	if r.store.dialect.clock == "" {
		return time.Now().UnixMicro(), nil
	}
	return first(r, scanOne[int64], r.store.dialect.clock)
}

// Attended reports whether any node has a lease.
func (r Reader) Attended() (bool, error) {
	now, err := r.now()
	if err != nil {
		return false, err
	}
	id, err := first(r, scanOne[string], "SELECT id FROM nodes WHERE expires >= ? LIMIT 1", now)
	return id != "", err
}

// OtherNodes evicts the other nodes whose leases have run out, and returns the rest by id.
func (tx *Tx) OtherNodes(self string) ([]Node, error) {
	now, err := tx.now()
	if err != nil {
		return nil, err
	}
	clear(tx.fenced)
	if err := tx.exec("DELETE FROM nodes WHERE expires < ? AND id <> ?", now, self); err != nil {
		return nil, err
	}
	return collect(tx.Reader, func(rows *sql.Rows) (node Node, err error) {
		var shards int64
		err = rows.Scan(&node.ID, &node.Resident, &shards)
		node.Shards = Shards(shards)
		return node, err
	}, "SELECT id, resident, shards FROM nodes WHERE id <> ? ORDER BY id", self)
}

// Renew records a node's lease, to last for a term from now.
func (tx *Tx) Renew(node Node, term time.Duration) error {
	now, err := tx.now()
	if err != nil {
		return err
	}
	return tx.exec("INSERT INTO nodes VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET expires = excluded.expires, resident = excluded.resident, shards = excluded.shards",
		node.ID, now+term.Microseconds(), flag(node.Resident), int64(node.Shards))
}

// Leave gives up a node's lease.
func (tx *Tx) Leave(node string) error {
	clear(tx.fenced)
	return tx.exec("DELETE FROM nodes WHERE id = ?", node)
}

// Fence fails with ErrFenced if a node has been evicted. A node loses a shard in
// no other way, unless it gives the shard up.
func (tx *Tx) Fence(node string) error {
	if tx.fenced[node] {
		return nil
	}
	found, err := first(tx.Reader, scanOne[string], "SELECT id FROM nodes WHERE id = ?", node)
	if err != nil {
		return err
	}
	if found == "" {
		return ErrFenced
	}
	tx.fenced[node] = true
	return nil
}
