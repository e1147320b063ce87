package input

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"terraform-provider-eventsv2/internal/event"
)

// Entry is one event to publish. Exactly one of Event, Raw and Fault is set.
type Entry struct {
	// Line is where the entry starts, and Number counts entries. Both start at 1.
	Line, Number int
	Event        *types.PutEventsRequestEntry
	Raw          *types.PutRawEventsRequestEntry
	// Fault says why the JSON is no entry.
	Fault error
	// Request holds what the input says about the whole request.
	Request Request
}

// Request is the members of the AWS CLI's input that stand beside Entries.
type Request struct {
	EventBusArn                 *string
	DeduplicationConfiguration  *types.DeduplicationConfiguration
	SchemaRegistryConfiguration *types.SchemaRegistryConfiguration
}

// Size is what the entry counts towards the limit on a call.
func (e Entry) Size() int {
	if e.Raw != nil {
		return event.PutRawEventsSize(*e.Raw)
	}
	return event.PutEventsSize(*e.Event)
}

// spelling is an entry of either API, with the members that have two spellings left as JSON.
type spelling struct {
	types.PutEventsRequestEntry
	Detail, Time, Data json.RawMessage
	Metadata           map[string]string
	SystemMetadata     types.PutRawEventsSystemMetadata
}

func (s *spelling) entry() (Entry, error) {
	if !given(s.Data) {
		put, err := s.putEvents()
		return Entry{Event: put}, err
	}
	raw, err := s.putRawEvents()
	return Entry{Raw: raw}, err
}

func (s *spelling) putEvents() (*types.PutEventsRequestEntry, error) {
	if s.Source == nil || s.DetailType == nil {
		return nil, errors.New("an entry needs Source and DetailType, or else Data")
	}
	if s.Metadata != nil || s.SystemMetadata.ContentType != nil {
		return nil, errors.New("only an entry with Data takes Metadata or a ContentType")
	}
	entry := s.PutEventsRequestEntry
	if given(s.Detail) {
		detail, _ := unquote(s.Detail)
		entry.Detail = &detail
	}
	if given(s.Time) {
		text, _ := unquote(s.Time)
		instant, err := ParseTime(text)
		if err != nil {
			return nil, fmt.Errorf("its Time is malformed: %w", err)
		}
		entry.Time = &instant
	}
	if system := s.SystemMetadata; system.EventGroupId != nil || system.DeduplicationId != nil {
		entry.SystemMetadata = &types.PutEventsSystemMetadata{EventGroupId: system.EventGroupId, DeduplicationId: system.DeduplicationId}
	}
	return &entry, nil
}

func (s *spelling) putRawEvents() (*types.PutRawEventsRequestEntry, error) {
	if s.Source != nil || s.DetailType != nil || s.Resources != nil || given(s.Detail) || given(s.Time) {
		return nil, errors.New("an entry with Data takes no Source, DetailType, Detail, Resources or Time")
	}
	text, quoted := unquote(s.Data)
	data := []byte(text)
	if quoted {
		var err error
		if data, err = base64.StdEncoding.DecodeString(text); err != nil {
			return nil, errors.New("its Data is a string, so it must be Base64, as for the AWS CLI; JSON can be written as it is, without quotes")
		}
	}
	system := s.SystemMetadata
	if system.ContentType == nil {
		system.ContentType = aws.String(event.ContentTypeJSON)
	}
	return &types.PutRawEventsRequestEntry{Data: data, Metadata: s.Metadata, SystemMetadata: &system}, nil
}

func given(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

// unquote returns a JSON string's content, and any other value without its layout.
func unquote(value json.RawMessage) (text string, quoted bool) {
	if value[0] == '"' {
		return gjson.ParseBytes(value).Str, true
	}
	return string(pretty.Ugly(value)), false
}

// reword puts the decoder's complaints about a value in the input's terms.
func reword(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("an entry is a JSON object, and this is a JSON %s", mismatch.Value)
		}
		return fmt.Errorf("a JSON %s does not fit %s", mismatch.Value, strings.TrimPrefix(mismatch.Field, "PutEventsRequestEntry."))
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("%.100s is not a member: an entry has Source, DetailType, Detail, Resources and Time, or Data and Metadata, and SystemMetadata", name)
	}
	return err
}
