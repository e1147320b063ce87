package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

// condition is a leaf on one of the index's fields. Subscribers that spell a
// leaf alike share its condition.
type condition struct {
	id    int
	field fieldID
	leaf  *leaf
	// cost estimates how badly the condition tells subscribers apart.
	cost int
}

// gate is open if any of its conditions holds. It has several only for an $or.
type gate []*condition

// route is the gates that lead to one subscriber, most telling first.
type route struct {
	subscriber int
	gates      []gate
}

func planRoutes(subscribers []subscriber) []route {
	type spelling struct {
		field  fieldID
		source string
	}
	known := map[spelling]*condition{}
	var distinct, uses []*condition
	for _, s := range subscribers {
		for _, f := range s.filters {
			for i, l := range f.pattern.leaves {
				c := known[spelling{f.slots[i], l.source}]
				if c == nil {
					c = &condition{id: len(distinct), field: f.slots[i], leaf: l}
					known[spelling{c.field, l.source}] = c
					distinct = append(distinct, c)
				}
				uses = append(uses, c)
			}
		}
	}
	// A condition is poor if a value that meets it opens many other gates, or
	// leaves many subscribers behind them.
	gatesOpened, subscribersLeft := newCensus(distinct), newCensus(uses)
	for _, c := range distinct {
		c.cost = gatesOpened.overlapping(c) * subscribersLeft.overlapping(c)
	}

	routes := make([]route, len(subscribers))
	for i, s := range subscribers {
		var required, alternatives []gate
		for _, f := range s.filters {
			conditions := uses[:len(f.slots)]
			uses = uses[len(f.slots):]
			for j, l := range f.pattern.leaves {
				if l.required {
					required = append(required, conditions[j:j+1])
				}
			}
			if g := orGate(f.pattern, conditions); g != nil {
				alternatives = append(alternatives, g)
			}
		}
		slices.SortFunc(required, func(a, b gate) int { return byCost(a[0], b[0]) })
		routes[i] = route{i, append(required, alternatives...)}
	}
	return routes
}

func byCost(a, b *condition) int {
	return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.id, b.id))
}

// orGate takes the best of each branch's own conditions. It returns nil if some
// branch has none.
func orGate(p *Pattern, conditions []*condition) gate {
	var g gate
	for _, branch := range p.branches {
		var best *condition
		for _, l := range branch {
			if c := conditions[l.number]; !l.required && (best == nil || byCost(c, best) < 0) {
				best = c
			}
		}
		if best == nil {
			return nil
		}
		if !slices.Contains(g, best) {
			g = append(g, best)
		}
	}
	return g
}

// gateKey is equal for gates with the same conditions.
type gateKey struct {
	first int
	rest  string
}

func (g gate) key() gateKey {
	var rest []byte
	for _, c := range g[1:] {
		rest = fmt.Append(rest, c.id, ",")
	}
	return gateKey{g[0].id, string(rest)}
}

// census counts the tests of a list of conditions, to tell how many one value can meet.
type census struct {
	keys        map[fieldKey]int
	lows, highs map[fieldID][]float64 // sorted
}

type fieldKey struct {
	field fieldID
	key   key
}

func newCensus(conditions []*condition) census {
	s := census{map[fieldKey]int{}, map[fieldID][]float64{}, map[fieldID][]float64{}}
	for _, c := range conditions {
		if c.leaf.orAbsent {
			s.keys[fieldKey{field: c.field}]++
		}
		for i := range c.leaf.tests {
			if t := &c.leaf.tests[i]; t.operator == Numeric {
				s.lows[c.field] = append(s.lows[c.field], t.low)
				s.highs[c.field] = append(s.highs[c.field], t.high)
			} else {
				s.keys[fieldKey{c.field, t.key()}]++
			}
		}
	}
	for id := range s.lows {
		slices.Sort(s.lows[id])
		slices.Sort(s.highs[id])
	}
	return s
}

func (s census) overlapping(c *condition) int {
	count := 0
	if c.leaf.orAbsent {
		count = s.keys[fieldKey{field: c.field}]
	}
	for i := range c.leaf.tests {
		if t := &c.leaf.tests[i]; t.operator == Numeric {
			lows := s.lows[c.field]
			begun := sort.Search(len(lows), func(i int) bool { return lows[i] > t.high })
			ended, _ := slices.BinarySearch(s.highs[c.field], t.low)
			count += begun - ended
		} else {
			count += s.keys[fieldKey{c.field, t.key()}]
		}
	}
	return count
}
