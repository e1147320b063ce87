package pattern

import "slices"

// verdict is what a leaf makes of an event, taken alone.
type verdict uint8

const (
	undecided verdict = iota
	fails
	holds
	// depends means that it turns on which elements of arrays other leaves need.
	depends
)

// matches decides a pattern. slots gives the field of each of its leaves.
func (d *document) matches(p *Pattern, slots []fieldID) bool {
	d.verdicts = append(d.verdicts[:0], make([]verdict, len(p.leaves))...)
	for _, branch := range p.branches {
		if d.failure(branch, slots) == nil {
			return true
		}
	}
	return false
}

// failure returns a leaf for which the branch fails, or nil if it matches.
func (d *document) failure(branch []*leaf, slots []fieldID) *leaf {
	inArrays, absence := 0, false
	for _, l := range branch {
		v := d.verdict(l, slots)
		if v == fails {
			return l
		}
		if v == depends {
			inArrays, absence = inArrays+1, absence || l.orAbsent
		}
	}
	if inArrays <= 1 && !absence {
		return nil
	}
	for i := range d.containers {
		d.containers[i].bound, d.containers[i].struck = false, false
	}
	for _, l := range branch {
		if d.verdicts[l.number] == depends && !d.narrow(l, d.values[slots[l.number]]) {
			return l
		}
	}
	return nil
}

func (d *document) verdict(l *leaf, slots []fieldID) verdict {
	if d.verdicts[l.number] == undecided {
		d.verdicts[l.number] = l.judge(d.values[slots[l.number]])
	}
	return d.verdicts[l.number]
}

func (l *leaf) judge(values []value) verdict {
	for i := range values {
		if v := &values[i]; anyAccepts(l.tests, v) {
			if v.holder == 0 {
				return holds
			}
			return depends
		}
	}
	switch {
	case l.orAbsent && len(values) == 0:
		return holds
	case l.orAbsent && allInElements(values):
		return depends
	}
	return fails
}

// allInElements reports whether some choice of array elements could hide every value.
func allInElements(values []value) bool {
	return !slices.ContainsFunc(values, func(v value) bool { return v.holder == 0 })
}

// container is the event, an array in it, or an object or array in such an array.
type container struct {
	parent  int32
	isArray bool

	// These last for one branch.
	bound  bool // an array in which an earlier leaf found its value
	struck bool // an element that an earlier leaf ruled out

	// These last for one leaf.
	offer offer
	// witness is the child that supplied an accepted value, or 0 for the container's own.
	witness int32
	// spare is set if the leaf is satisfied without this container.
	spare bool
	// hasEmpty is set on an array with a remaining element that lacks the field.
	hasEmpty bool
}

// offer is the best that a container has for a leaf.
type offer uint8

const (
	nothing offer = iota
	rejected
	accepted
)

// narrow strikes out the array elements in which the leaf fails, and reports
// whether a choice of elements remains that satisfies it and the leaves before it.
// It takes linear time where trying each choice would take exponential time.
//
// As in Event Ruler, {"exists": false} looks within one element only if a field
// that sorts before it matched in that array; otherwise no element may have it.
// If an event reaches one field through two arrays, by repeating a key, the leaf
// commits to one of them.
func (d *document) narrow(l *leaf, values []value) bool {
	all := d.containers
	for i := range all {
		all[i].offer, all[i].witness, all[i].hasEmpty = nothing, 0, false
	}
	for i := range values {
		holder := &all[values[i].holder]
		if holder.offer = max(holder.offer, rejected); !holder.struck && anyAccepts(l.tests, &values[i]) {
			holder.offer = accepted
		}
	}
	for i := len(all) - 1; i > 0; i-- {
		c, parent := &all[i], &all[all[i].parent]
		if c.struck {
			continue
		}
		if l.orAbsent && c.bound && c.hasEmpty && c.offer == rejected {
			c.offer = nothing
		}
		if c.offer > parent.offer {
			parent.offer, parent.witness = c.offer, int32(i)
		}
		parent.hasEmpty = parent.hasEmpty || c.offer == nothing
	}
	for i := 1; i < len(all); i++ {
		c, parent := &all[i], &all[all[i].parent]
		c.spare = parent.spare || c.isArray && parent.offer == accepted && parent.witness != int32(i)
		switch {
		case c.isArray || c.spare || c.offer == accepted:
		case l.orAbsent && parent.bound:
			c.struck = c.struck || c.offer == rejected
		case parent.offer == accepted:
			c.struck = true
		}
	}
	for i := range all {
		all[i].bound = all[i].bound || all[i].isArray && !all[i].spare && all[i].offer == accepted
	}
	return all[0].offer == accepted || l.orAbsent && all[0].offer == nothing
}
