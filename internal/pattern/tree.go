package pattern

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
)

// fewSubscribers are matched in full sooner than told apart by more gates.
const fewSubscribers = 3

// node is a place in the index's tree.
type node struct {
	id          int
	subscribers []int
	tables      map[fieldID]*table
	// ifAbsent lists the children to enter for an event without the field.
	ifAbsent map[fieldID][]*node
}

// grow builds the tree for the routes, and counts its nodes. A subscriber is in
// exactly one node, so the tree is no larger than the patterns.
func grow(routes []route, count *int) *node {
	n := &node{id: *count}
	*count++
	type group struct {
		gate   gate
		routes []route
	}
	var groups []group
	positions := map[gateKey]int{}
	for _, r := range routes {
		if len(routes) <= fewSubscribers || len(r.gates) == 0 {
			n.subscribers = append(n.subscribers, r.subscriber)
			continue
		}
		key := r.gates[0].key()
		i, found := positions[key]
		if !found {
			i, positions[key] = len(groups), len(groups)
			groups = append(groups, group{gate: r.gates[0]})
		}
		groups[i].routes = append(groups[i].routes, route{r.subscriber, r.gates[1:]})
	}
	if len(groups) > 0 {
		n.tables, n.ifAbsent = map[fieldID]*table{}, map[fieldID][]*node{}
	}
	for _, g := range groups {
		child := grow(g.routes, count)
		for _, c := range g.gate {
			n.link(c, child)
		}
	}
	for _, t := range n.tables {
		slices.SortFunc(t.spans, func(a, b span) int { return cmp.Compare(a.low, b.low) })
		setReach(t.spans)
	}
	return n
}

func (n *node) link(c *condition, child *node) {
	if c.leaf.orAbsent {
		n.ifAbsent[c.field] = append(n.ifAbsent[c.field], child)
	}
	for i := range c.leaf.tests {
		if n.tables[c.field] == nil {
			n.tables[c.field] = &table{children: map[key][]*node{}}
		}
		n.tables[c.field].add(&c.leaf.tests[i], child)
	}
}

// table finds the children that one field's value leads to.
type table struct {
	probes   []probe
	children map[key][]*node
	// spans is an interval tree: sorted by low, with the root of each part in its middle.
	spans []span
}

func (t *table) add(test *test, child *node) {
	if test.operator == Numeric {
		t.spans = append(t.spans, span{low: test.low, high: test.high, child: child})
		return
	}
	k := test.key()
	if !slices.Contains(t.probes, k.probe) {
		t.probes = append(t.probes, k.probe)
	}
	t.children[k] = append(t.children[k], child)
}

// probe is a way to cut from a value the part that some tests compare.
type probe struct {
	operator   Operator
	ignoreCase bool
	length     int // bytes of an affix, or bits of a block
}

// key is what a probe must cut from a value for a test to accept it.
type key struct {
	probe probe
	part  scalar
}

func (t *test) key() key {
	switch t.operator {
	case Equals, EqualsIgnoreCase:
		return key{probe{t.operator, t.ignoreCase, 0}, t.operand}
	case Prefix, Suffix:
		return key{probe{t.operator, t.ignoreCase, len(t.operand.text)}, t.operand}
	case CIDR:
		return key{probe{CIDR, false, t.block.Bits()}, blockPart(t.block)}
	default: // anything-but accepts nearly all that exists accepts
		return key{probe: probe{operator: Exists}}
	}
}

func blockPart(block netip.Prefix) scalar {
	return scalar{kind: String, text: string(block.Addr().AsSlice())}
}

func (p probe) cut(v *value) scalar {
	if p.operator == Equals {
		return v.scalar
	}
	text := v.textFor(p.ignoreCase)
	switch p.operator {
	case EqualsIgnoreCase:
		return scalar{kind: v.kind, text: text}
	case Prefix:
		return scalar{kind: v.kind, text: text[:min(p.length, len(text))]}
	case Suffix:
		return scalar{kind: v.kind, text: text[max(len(text)-p.length, 0):]}
	case CIDR:
		block, _ := v.address().Prefix(p.length) // the zero Prefix is in no table
		return blockPart(block)
	default:
		return scalar{}
	}
}

type span struct {
	low, high float64
	reach     float64 // the highest high in the part of which this is the root
	child     *node
}

func setReach(spans []span) float64 {
	if len(spans) == 0 {
		return math.Inf(-1)
	}
	mid := len(spans) / 2
	spans[mid].reach = max(spans[mid].high, setReach(spans[:mid]), setReach(spans[mid+1:]))
	return spans[mid].reach
}

// search is the state of one walk through the tree.
type search struct {
	queue      []*node
	entered    []bool // by node id
	candidates []int
}

// run returns, in order, the subscribers of every node that the document reaches.
func (s *search) run(doc *document, root *node, nodes int) []int {
	if s.entered == nil {
		s.entered = make([]bool, nodes)
	}
	s.queue, s.candidates = s.queue[:0], s.candidates[:0]
	s.enter(root)
	for i := 0; i < len(s.queue); i++ {
		s.expand(doc, s.queue[i])
	}
	for _, n := range s.queue {
		s.entered[n.id] = false
	}
	slices.Sort(s.candidates)
	return s.candidates
}

func (s *search) enter(nodes ...*node) {
	for _, n := range nodes {
		if !s.entered[n.id] {
			s.entered[n.id] = true
			s.queue = append(s.queue, n)
			s.candidates = append(s.candidates, n.subscribers...)
		}
	}
}

func (s *search) expand(doc *document, n *node) {
	if n.tables == nil {
		return
	}
	for id, children := range n.ifAbsent {
		if allInElements(doc.values[id]) {
			s.enter(children...)
		}
	}
	for _, id := range doc.present {
		if t := n.tables[id]; t != nil {
			for i := range doc.values[id] {
				s.lookUp(t, &doc.values[id][i])
			}
		}
	}
}

func (s *search) lookUp(t *table, v *value) {
	for _, p := range t.probes {
		s.enter(t.children[key{p, p.cut(v)}]...)
	}
	if v.kind == Number {
		s.stab(t.spans, v.number)
	}
}

func (s *search) stab(spans []span, number float64) {
	for len(spans) > 0 {
		mid := len(spans) / 2
		if spans[mid].reach < number {
			return
		}
		s.stab(spans[:mid], number)
		if spans[mid].low > number {
			return
		}
		if number <= spans[mid].high {
			s.enter(spans[mid].child)
		}
		spans = spans[mid+1:]
	}
}
