package finding

import (
	"fmt"
	"slices"
	"strings"
)

// StepKind says how a step descends into a request.
type StepKind int

// The ways to descend into a request.
const (
	// MemberStep selects a structure's member by its API name.
	MemberStep StepKind = iota
	// IndexStep selects a list's element, from zero.
	IndexStep
	// ValueStep selects the value that a map holds under a key.
	ValueStep
	// KeyStep selects a map's key itself.
	KeyStep
)

// Step is one level of a Path.
type Step struct {
	Kind  StepKind
	Name  string
	Index int
}

// Path locates a member of an API request. Its methods never change their receiver.
type Path []Step

// At returns the path through these members, from the top of a request.
func At(members ...string) Path {
	return Path(nil).Member(members...)
}

// Member descends through structures.
func (p Path) Member(names ...string) Path {
	extended := slices.Grow(slices.Clip(p), len(names))
	for _, name := range names {
		extended = append(extended, Step{Kind: MemberStep, Name: name})
	}
	return extended
}

// Index descends to a list's element.
func (p Path) Index(i int) Path {
	return append(slices.Clip(p), Step{Kind: IndexStep, Index: i})
}

// Value descends to the value that a map holds under key.
func (p Path) Value(key string) Path {
	return append(slices.Clip(p), Step{Kind: ValueStep, Name: key})
}

// Key descends to a map's key, for a fault in the key and not in its value.
func (p Path) Key(key string) Path {
	return append(slices.Clip(p), Step{Kind: KeyStep, Name: key})
}

// HasPrefix reports whether p is ancestor or lies below it.
func (p Path) HasPrefix(ancestor Path) bool {
	return len(p) >= len(ancestor) && slices.Equal(p[:len(ancestor)], ancestor)
}

// String spells the path as the API does: Filters[0].Scope or Tags["team"].
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		switch step.Kind {
		case MemberStep:
			text.WriteString("." + step.Name)
		case IndexStep:
			fmt.Fprintf(&text, "[%d]", step.Index)
		case ValueStep, KeyStep:
			fmt.Fprintf(&text, "[%q]", step.Name)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
