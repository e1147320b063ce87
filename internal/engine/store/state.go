package store

import (
	"database/sql"
	"time"
)

// State sums up a store, cheaply enough to poll. Its counters only rise.
type State struct {
	// Head is the sequence number of the last event, over all buses.
	Head     int64
	Ingested time.Time
	// Revision counts the changes to resources. Removal is that of the last deletion.
	Revision, Removal int64
	// Flush is the last event that is not to wait for a batch window.
	Flush int64
}

// State reads the store's counters.
func (r Reader) State() (State, error) {
	return first(r, func(rows *sql.Rows) (state State, err error) {
		var ingested int64
		err = rows.Scan(&state.Head, &ingested, &state.Revision, &state.Removal, &state.Flush)
		state.Ingested = time.UnixMicro(ingested)
		return state, err
	}, "SELECT head, ingested, revision, removal, flush FROM eventsv2_store")
}

// State reads the store's counters, once for all the writes that share a commit.
func (tx *Tx) State() (State, error) {
	if tx.state == nil {
		state, err := tx.Reader.State()
		if err != nil {
			return state, err
		}
		tx.state = &state
	}
	return *tx.state, nil
}

// Flush closes the batch windows that hold events published so far.
func (tx *Tx) Flush() error {
	tx.state = nil
	return tx.exec("UPDATE eventsv2_store SET flush = head")
}

func (tx *Tx) nextRevision() (int64, error) {
	tx.changed, tx.state = true, nil
	return first(tx.Reader, scanOne[int64], "UPDATE eventsv2_store SET revision = revision + 1 RETURNING revision")
}

// Targets identifies the target settings that a store remembers, without their secrets.
type Targets struct{ Digest, Description string }

// Targets returns the remembered target settings, or nil if none were ever given.
func (r Reader) Targets() (*Targets, error) {
	return first(r, scanJSON[Targets], "SELECT targets FROM eventsv2_store WHERE targets IS NOT NULL")
}

// SetTargets remembers new target settings, and fences off the nodes that
// deliver with the old ones.
func (tx *Tx) SetTargets(targets Targets) error {
	clear(tx.fenced)
	if err := tx.exec("DELETE FROM nodes"); err != nil {
		return err
	}
	return tx.exec("UPDATE eventsv2_store SET targets = ?", jsonValue{targets})
}
