package wire

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/smithy-go"

	"terraform-provider-eventsv2/internal/finding"
)

// strictReader refuses what the SDK's types cannot hold, and would therefore
// pass for something else: a null element, an empty enum, broken text. It keeps
// the path of the value that it is reading, for the error.
type strictReader struct {
	smithy.ShapeDeserializer
	path finding.Path
	// inUnion is set while the API's one union, which does not nest, has a member open.
	inUnion bool
}

func (r *strictReader) locate(err error) error {
	switch {
	case err == nil:
		return nil
	case len(r.path) == 0:
		return fmt.Errorf("the request is malformed: %w", err)
	default:
		return fmt.Errorf("the value at %s is malformed: %w", r.path, err)
	}
}

func (r *strictReader) enter(step finding.Step) { r.path = append(r.path, step) }

func (r *strictReader) leave() finding.Step {
	last := r.path[len(r.path)-1]
	r.path = r.path[:len(r.path)-1]
	return last
}

// open starts a container, with a step that its first element replaces.
func (r *strictReader) open(err error) error {
	if err == nil {
		r.enter(finding.Step{Index: -1})
	}
	return err
}

// ReadNil is asked only about the elements of lists and maps. A null member of
// a structure is an absent one, which the codec skips by itself.
func (r *strictReader) ReadNil(schema *smithy.Schema) (bool, error) {
	null, err := r.ShapeDeserializer.ReadNil(schema)
	if null {
		return false, errors.New("it must not be null")
	}
	return false, err
}

func (r *strictReader) ReadString(schema *smithy.Schema, text *string) error {
	if err := r.ShapeDeserializer.ReadString(schema, text); err != nil {
		return err
	}
	if *text == "" && schema.Type() == smithy.ShapeTypeEnum {
		return fmt.Errorf("it must be one of [%s], or left out", strings.Join(slices.Sorted(maps.Keys(schema.Members())), ", "))
	}
	if !utf8.ValidString(*text) {
		return errors.New("it is not UTF-8")
	}
	return nil
}

func (r *strictReader) ReadTime(schema *smithy.Schema, instant *time.Time) error {
	if err := r.ShapeDeserializer.ReadTime(schema, instant); err != nil {
		return err
	}
	*instant = instant.UTC()
	if year := instant.Year(); year < 1 || year > 9999 {
		return errors.New("it must lie in the years 1 to 9999, in seconds since 1970")
	}
	return nil
}

func (r *strictReader) ReadStruct(schema *smithy.Schema) error {
	return r.open(r.ShapeDeserializer.ReadStruct(schema))
}

func (r *strictReader) ReadStructMember() (*smithy.Schema, error) {
	r.leave()
	member, err := r.ShapeDeserializer.ReadStructMember()
	if member != nil {
		r.enter(finding.Step{Kind: finding.MemberStep, Name: member.MemberName()})
	}
	return member, err
}

func (r *strictReader) ReadUnion(schema *smithy.Schema) (*smithy.Schema, error) {
	if r.inUnion {
		r.leave()
	}
	member, err := r.ShapeDeserializer.ReadUnion(schema)
	if r.inUnion = member != nil; r.inUnion {
		r.enter(finding.Step{Kind: finding.MemberStep, Name: member.MemberName()})
	}
	return member, err
}

func (r *strictReader) ReadList(schema *smithy.Schema) error {
	return r.open(r.ShapeDeserializer.ReadList(schema))
}

func (r *strictReader) ReadListItem(schema *smithy.Schema) (bool, error) {
	previous := r.leave()
	more, err := r.ShapeDeserializer.ReadListItem(schema)
	if more {
		r.enter(finding.Step{Kind: finding.IndexStep, Index: previous.Index + 1})
	}
	return more, err
}

func (r *strictReader) ReadMap(schema *smithy.Schema) error {
	return r.open(r.ShapeDeserializer.ReadMap(schema))
}

func (r *strictReader) ReadMapKey(schema *smithy.Schema) (string, bool, error) {
	r.leave()
	key, more, err := r.ShapeDeserializer.ReadMapKey(schema)
	if err != nil || !utf8.ValidString(key) {
		// smithy.ReadMap drops an error that comes with the end of the map.
		return "", true, errors.New("its keys must be UTF-8 text")
	}
	if more {
		r.enter(finding.Step{Kind: finding.ValueStep, Name: key})
	}
	return key, more, nil
}
