package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"golang.org/x/text/encoding"
)

// maxEntryBytes is the longest JSON for one entry: the largest event, with every byte escaped.
const maxEntryBytes = 8 << 20

// sniffBytes is how far in the first member's name is looked for.
const sniffBytes = 64 << 10

// errStopped unwinds the reader when its consumer has had enough.
var errStopped = errors.New("stopped")

// Entries yields the entries of JSON lines, of a JSON array or of the AWS CLI's
// {"Entries": [...]}, in bounded memory. An error ends them, and names its line.
func Entries(r io.Reader) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		reader := &entryReader{yield: func(entry Entry) bool { return yield(entry, nil) }}
		if err := reader.read(Text(r)); err != nil && !errors.Is(err, errStopped) {
			yield(Entry{}, reader.explain(err))
		}
	}
}

type entryReader struct {
	yield   func(Entry) bool
	decoder *json.Decoder
	window  *window
	count   int
	request Request
	// While holding, entries wait for the members of the request that may follow them.
	holding bool
	held    []Entry
}

func (r *entryReader) read(text io.Reader) error {
	var start bytes.Buffer
	sniffer := json.NewDecoder(io.TeeReader(io.LimitReader(text, sniffBytes), &start))
	// The second reading meets any error of these two again.
	first, _ := sniffer.Token()
	second, _ := sniffer.Token()

	r.window = &window{source: io.MultiReader(&start, text), line: 1}
	r.decoder = json.NewDecoder(r.window)
	r.decoder.DisallowUnknownFields()
	var err error
	switch name, _ := second.(string); {
	case first == json.Delim('['):
		err = r.array()
	case first == json.Delim('{') && (name == "Entries" || r.member(name) != nil):
		err = r.object()
	default:
		err = r.sequence("")
	}
	if err != nil {
		return err
	}
	if _, err = r.decoder.Token(); errors.Is(err, io.EOF) {
		return nil
	}
	return cmp.Or(err, errors.New("more JSON follows the end of the entries"))
}

func (r *entryReader) sequence(separator string) error {
	for r.decoder.More() {
		if err := r.entry(separator); err != nil {
			return err
		}
	}
	return nil
}

func (r *entryReader) array() error {
	if open, err := r.decoder.Token(); err != nil || open != json.Delim('[') {
		return cmp.Or(err, errors.New("the member Entries must be a JSON array"))
	}
	if err := r.sequence(","); err != nil {
		return err
	}
	_, err := r.decoder.Token()
	return err
}

func (r *entryReader) object() error {
	r.holding = true
	if _, err := r.decoder.Token(); err != nil {
		return err
	}
	for r.decoder.More() {
		key, err := r.decoder.Token()
		name, _ := key.(string)
		switch member := r.member(name); {
		case err != nil:
		case name == "Entries":
			err = r.array()
		case member == nil:
			err = fmt.Errorf("%.100q is not a member of a request to publish", name)
		case !r.holding:
			err = fmt.Errorf("%s comes too late for the entries before it: in input this long, put it before Entries", name)
		default:
			err = r.decoder.Decode(member)
		}
		if err != nil {
			return err
		}
	}
	if _, err := r.decoder.Token(); err != nil {
		return err
	}
	return r.release()
}

// member returns where a member of the request goes, or nil.
func (r *entryReader) member(name string) any {
	switch name {
	case "EventBusArn":
		return &r.request.EventBusArn
	case "DeduplicationConfiguration":
		return &r.request.DeduplicationConfiguration
	case "SchemaRegistryConfiguration":
		return &r.request.SchemaRegistryConfiguration
	default:
		return nil
	}
}

func (r *entryReader) entry(separator string) error {
	var spelt spelling
	r.window.advance(r.decoder.InputOffset())
	fault := r.decoder.Decode(&spelt)
	if _, syntax := errors.AsType[*json.SyntaxError](fault); syntax || errors.Is(fault, io.ErrUnexpectedEOF) || fault != nil && errors.Is(fault, r.window.err) {
		return fault
	}
	var entry Entry
	if fault != nil {
		entry.Fault = reword(fault)
	} else if entry, fault = spelt.entry(); fault != nil {
		entry.Fault = fault
	}
	r.count++
	entry.Line, entry.Number = r.window.nextLine(separator), r.count
	r.held = append(r.held, entry)
	if r.holding && r.decoder.InputOffset() < maxEntryBytes && len(r.held) < maxHeld {
		return nil
	}
	return r.release()
}

// maxHeld is far more entries than the AWS CLI takes in one request.
const maxHeld = 10_000

func (r *entryReader) release() error {
	for _, entry := range r.held {
		if entry.Request = r.request; !r.yield(entry) {
			return errStopped
		}
	}
	r.holding, r.held = false, slices.Delete(r.held, 0, len(r.held))
	return nil
}

func (r *entryReader) explain(err error) error {
	r.window.advance(r.decoder.InputOffset())
	line := r.window.nextLine("")
	switch _, syntax := errors.AsType[*json.SyntaxError](err); {
	case syntax:
		return fmt.Errorf("line %d: what starts here is not valid JSON: %w", line, err)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("line %d: the input ends in the middle of its JSON", line)
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return fmt.Errorf("line %d: %s", line, NotText)
	default:
		return fmt.Errorf("line %d: %w", line, err)
	}
}

// window keeps what the decoder has read since the start of the current entry,
// to number lines and to stop an endless entry.
type window struct {
	source io.Reader
	unread bytes.Buffer
	// offset and line are those of the first byte in unread.
	offset int64
	line   int
	// err is what ended the source.
	err error
}

func (w *window) Read(p []byte) (int, error) {
	room := maxEntryBytes - w.unread.Len()
	if w.err == nil && room == 0 {
		w.err = fmt.Errorf("an entry's JSON is longer than %d MiB", maxEntryBytes>>20)
	}
	if w.err != nil {
		return 0, w.err
	}
	p = p[:min(len(p), room)]
	// The decoder scans a run of white space again after each read, so it gets as much of one as it can take.
	n := 0
	for blank := true; blank && n < len(p) && w.err == nil; {
		var more int
		more, w.err = w.source.Read(p[n:])
		blank = len(bytes.TrimSpace(p[n:n+more])) == 0
		n += more
	}
	w.unread.Write(p[:n])
	return n, w.err
}

func (w *window) advance(offset int64) {
	w.line += bytes.Count(w.unread.Next(int(offset-w.offset)), []byte("\n"))
	w.offset = offset
}

// nextLine is the line of the first thing in the window, past a separator if one is due.
func (w *window) nextLine(separator string) int {
	const space = " \t\r\n"
	text := w.unread.Bytes()
	rest := bytes.TrimLeft(bytes.TrimPrefix(bytes.TrimLeft(text, space), []byte(separator)), space)
	return w.line + bytes.Count(text[:len(text)-len(rest)], []byte("\n"))
}
