package provider_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/smithy-go/encoding/cbor"

	"terraform-provider-eventsv2/internal/acctest"
)

// A call is one request of the provider's.
type call struct {
	operation string
	members   cbor.Map
}

func (c call) text(member string) string {
	text, _ := c.members[member].(cbor.String)
	return string(text)
}

func (c call) reads() bool {
	return strings.HasPrefix(c.operation, "Describe") || strings.HasPrefix(c.operation, "List") || strings.HasPrefix(c.operation, "Get")
}

// An answer is a response's status and body. The zero answer is a dropped connection.
type answer struct {
	status int
	body   cbor.Map
}

func refusal(status int, exception string) answer {
	return answer{status, cbor.Map{"__type": cbor.String(exception), "Message": cbor.String("injected")}}
}

// intercepted puts a handler between the provider and serve. Its forward makes the real call, with any edits.
func intercepted(t *testing.T, handle func(c call, forward func() answer) answer) *acctest.Service {
	t.Helper()
	s := acctest.Served(t)
	upstream, err := url.Parse(s.URL)
	acctest.Must(t, err)
	decode := func(body []byte) cbor.Map {
		value, _ := cbor.Decode(body)
		members, _ := value.(cbor.Map)
		return members
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		c := call{path.Base(r.URL.Path), decode(body)}
		reply := handle(c, func() answer {
			recorder, edited := httptest.NewRecorder(), cbor.Encode(c.members)
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(edited)), int64(len(edited))
			httputil.NewSingleHostReverseProxy(upstream).ServeHTTP(recorder, r)
			return answer{recorder.Code, decode(recorder.Body.Bytes())}
		})
		if reply.status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Smithy-Protocol", "rpc-v2-cbor")
		w.Header().Set("Content-Type", "application/cbor")
		w.WriteHeader(reply.status)
		_, _ = w.Write(cbor.Encode(reply.body))
	}))
	t.Cleanup(proxy.Close)
	s.URL = proxy.URL
	return s
}

// A recording holds the calls that went over the wire.
type recording struct {
	mu    sync.Mutex
	calls []call
}

func recorded(t *testing.T) (*acctest.Service, *recording) {
	t.Helper()
	wire := new(recording)
	return intercepted(t, func(c call, forward func() answer) answer {
		wire.add(c)
		return forward()
	}), wire
}

// add returns how many calls of that operation came before.
func (r *recording) add(c call) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, c)
	return len(slices.DeleteFunc(slices.Clone(r.calls), func(other call) bool { return other.operation != c.operation })) - 1
}

func (r *recording) reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = nil
}

func (r *recording) all() []call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.calls)
}

// writes describes each call that changes something by its operation and its members, sorted.
func (r *recording) writes() []string {
	var writes []string
	for _, c := range r.all() {
		if !c.reads() {
			writes = append(writes, c.operation+" "+strings.Join(slices.Sorted(maps.Keys(c.members)), " "))
		}
	}
	slices.Sort(writes)
	return writes
}
