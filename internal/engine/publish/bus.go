package publish

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"

	"terraform-provider-eventsv2/internal/engine/access"
	"terraform-provider-eventsv2/internal/engine/metrics"
	"terraform-provider-eventsv2/internal/engine/store"
	"terraform-provider-eventsv2/internal/pattern"
	"terraform-provider-eventsv2/internal/route"
)

// bus is a bus and its subscribers' filters, as of a revision of the store.
// Once it is shared, all but its first four fields are for use inside a write only.
type bus struct {
	id     int64
	arn    string
	owner  store.Caller
	counts *metrics.Bus

	revision int64
	resource *store.Resource
	members  map[int64]*member
	index    *pattern.Index[*member]
	scratch  []*member
}

// member is a subscriber that is not revoked. A stopped one matches too, and its backlog grows.
type member struct {
	id      int64
	filters pattern.Filters
	// version is the subscriber's FilterVersion.
	version int
	end     *time.Time
	counts  *metrics.Subscriber
}

// bus finds a bus. The first call compiles its filters, outside the write lock.
func (p *Publisher) bus(read store.Reader, caller store.Caller, arn string) (*bus, error) {
	p.mu.Lock()
	b := p.buses[arn]
	p.mu.Unlock()
	if b != nil && b.owner.Partition == caller.Partition && b.owner.Region == caller.Region {
		return b, nil
	}
	state, err := read.State()
	if err != nil {
		return nil, err
	}
	resource, err := access.Bus(read, caller, arn)
	if err != nil {
		return nil, err
	}
	loaded, err, _ := p.loading.Do(arn, func() (any, error) {
		b := &bus{id: resource.ID, arn: arn, owner: resource.Owner, counts: p.metrics.Bus(resource)}
		if err := p.load(read, b, state); err != nil {
			return nil, err
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.buses[arn] = b
		return b, nil
	})
	b, _ = loaded.(*bus)
	return b, err
}

// refresh catches up with the store, inside a write.
func (p *Publisher) refresh(tx *store.Tx, b *bus, state store.State) error {
	if b.revision == state.Revision {
		return nil
	}
	// What it reads may have been written earlier in this commit, and be undone.
	tx.After(func(committed bool) {
		if !committed {
			b.revision = 0
		}
	})
	err := p.load(tx.Reader, b, state)
	if err != nil {
		b.revision = 0
	}
	return err
}

// load applies the changes since the bus's revision, or all if that is zero.
func (p *Publisher) load(read store.Reader, b *bus, state store.State) (err error) {
	if b.revision == 0 {
		b.members, b.index = map[int64]*member{}, nil
	} else if state.Removal > b.revision {
		if err := p.forgetDeleted(read, b); err != nil {
			return err
		}
	}
	if b.resource, err = access.Bus(read, b.owner, b.arn); err != nil {
		return err
	}
	changed, err := read.ChangedSubscribers(b.resource.ID, b.revision)
	if err != nil {
		return err
	}
	for _, subscriber := range changed {
		if err := p.admit(b, subscriber); err != nil {
			return err
		}
	}
	if b.index == nil {
		entries := make([]pattern.Entry[*member], 0, len(b.members))
		for _, id := range slices.Sorted(maps.Keys(b.members)) {
			entries = append(entries, pattern.Entry[*member]{Key: b.members[id], Filters: b.members[id].filters})
		}
		b.index = pattern.NewIndex(entries)
	}
	b.revision = state.Revision
	return nil
}

func (p *Publisher) forgetDeleted(read store.Reader, b *bus) error {
	ids, err := read.IDs()
	if err != nil {
		return err
	}
	before := len(b.members)
	if store.Retain(b.members, ids); len(b.members) < before {
		b.index = nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.buses, func(_ string, other *bus) bool {
		_, found := slices.BinarySearch(ids, other.id)
		return !found
	})
	return nil
}

func (p *Publisher) admit(b *bus, subscriber *store.Resource) error {
	if subscriber.Revoked {
		delete(b.members, subscriber.ID)
		b.index = nil
		return nil
	}
	m := &member{id: subscriber.ID, version: subscriber.Subscriber.FilterVersion, counts: p.metrics.Subscriber(subscriber)}
	if known := b.members[m.id]; known != nil && known.version == m.version {
		return nil
	}
	definition := subscriber.Subscriber.Definition
	if point := definition.PointInTimeConfiguration; point != nil {
		m.end = point.EndPoint
	}
	filters, err := route.CompileFilters(definition.FilterConfiguration)
	if err != nil {
		return fmt.Errorf("subscriber %s: %w", subscriber.ARN, err)
	}
	for _, filter := range filters {
		switch filter.Scope {
		case types.FilterScopeMetadata:
			m.filters.Metadata = filter.Pattern
		case types.FilterScopeSystemMetadata:
			m.filters.SystemMetadata = filter.Pattern
		default:
			m.filters.Data = filter.Pattern
		}
	}
	b.members[m.id], b.index = m, nil
	return nil
}

// match returns the subscribers that are to get an event.
func (b *bus) match(e *store.Event) []int64 {
	scopes := pattern.Event{Metadata: e.MetadataJSON()}
	scopes.Data, _ = e.Scope(types.FilterScopeData)
	if b.index.Reads(types.FilterScopeSystemMetadata) {
		scopes.SystemMetadata = e.SystemMetadataJSON()
	}
	b.scratch = b.index.Match(b.scratch[:0], scopes)
	var ids []int64
	for _, m := range b.scratch {
		if m.end == nil || !e.System.IngestionTime.After(*m.end) {
			ids = append(ids, m.id)
		}
	}
	return ids
}

func (b *bus) count(events []*store.Event) {
	b.counts.EventsForEvaluation.Add(int64(len(events)))
	for _, e := range events {
		b.counts.IngressBytes.Add(int64(len(e.Data) + len(e.Metadata)))
		for _, id := range e.Matched {
			if m := b.members[id]; m != nil {
				m.counts.Matched.Add(1)
			}
		}
	}
}
