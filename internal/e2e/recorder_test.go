package e2e_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/smithy-go/encoding/cbor"
	"github.com/tidwall/gjson"

	"terraform-provider-eventsv2/internal/acctest"
)

// ownKey is the access key of the engine itself, as opposed to one of the delivery role.
const ownKey = "engine"

// fields is a request or a message, flattened so that a difference names its member.
type fields map[string]string

// recorder stands for all of AWS. It notes each request that the engine does not
// sign with its own key, and has moto answer those that moto can.
type recorder struct {
	url      string
	mu       sync.Mutex
	requests []fields
}

func newRecorder(t *testing.T, motoURL string) *recorder {
	t.Helper()
	upstream, err := url.Parse(motoURL)
	acctest.Must(t, err)
	rec, moto := &recorder{}, httputil.NewSingleHostReverseProxy(upstream)
	signature := regexp.MustCompile(`Credential=(\w+)/\d+/` + acctest.Region + `/([\w-]+)/`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, service := "", "unsigned"
		if found := signature.FindStringSubmatch(r.Header.Get("Authorization")); found != nil {
			key, service = found[1], found[2]
		}
		if key == ownKey {
			moto.ServeHTTP(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		request := flatten(service, r, body)
		rec.mu.Lock()
		rec.requests = append(rec.requests, request)
		rec.mu.Unlock()

		switch {
		case r.Header.Get("Smithy-Protocol") != "":
			w.Header().Set("Smithy-Protocol", r.Header.Get("Smithy-Protocol"))
			_, _ = w.Write(cbor.Encode(cbor.Map{"Entries": cbor.List{cbor.Map{"SuccessCode": cbor.String("PUBLISHED")}}}))
		case strings.HasSuffix(request["call"], "StartSyncExecution"):
			fmt.Fprint(w, `{"status":"SUCCEEDED"}`)
		case request["body"] == "":
			r.Body = io.NopCloser(bytes.NewReader(body))
			moto.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	rec.url = server.URL
	return rec
}

func (rec *recorder) all() []fields {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	return slices.Clone(rec.requests)
}

// flatten reads a request in any of the four protocols that targets speak.
func flatten(service string, r *http.Request, body []byte) fields {
	f := fields{}
	switch {
	case r.Header.Get("Smithy-Protocol") != "":
		f["call"] = path.Base(r.URL.Path)
		value, _ := cbor.Decode(body)
		f.addCBOR("", value)
	case r.Header.Get("X-Amz-Target") != "":
		f["call"] = r.Header.Get("X-Amz-Target")
		f.addJSON("", gjson.ParseBytes(body))
	case service == "sns":
		form, _ := url.ParseQuery(string(body))
		f["call"] = form.Get("Action")
		form.Del("Action")
		form.Del("Version")
		for name := range form {
			f[strings.TrimPrefix(name, "PublishBatchRequestEntries.member.1.")] = form.Get(name)
		}
	default:
		f.addHTTP(r, body)
	}
	f["call"] = service + " " + f["call"]
	return f
}

func (f fields) addHTTP(r *http.Request, body []byte) {
	f["call"], f["body"] = r.Method+" "+strings.ReplaceAll(r.URL.EscapedPath(), "%3A", ":"), string(body)
	if r.URL.RawQuery != "" {
		f["?"] = r.URL.RawQuery
	}
	if !strings.HasPrefix(r.Host, "127.0.0.1:") {
		f["Host"] = r.Host
	}
	plumbing := regexp.MustCompile(`^(Accept|Amz-Sdk|Authorization|Content|User-Agent|X-Amz-Date|X-Amz-Security-Token)`)
	for name := range r.Header {
		if !plumbing.MatchString(name) {
			f[name] = r.Header.Get(name)
		}
	}
}

func (f fields) addJSON(at string, value gjson.Result) {
	switch {
	case value.Type == gjson.JSON:
		value.ForEach(func(key, member gjson.Result) bool {
			f.addJSON(at+"."+key.String(), member)
			return true
		})
	case strings.HasSuffix(at, ".Data"):
		data, _ := base64.StdEncoding.DecodeString(value.Str)
		f[at[1:]] = string(data)
	default:
		f[at[1:]] = value.String()
	}
}

func (f fields) addCBOR(at string, value cbor.Value) {
	switch value := value.(type) {
	case cbor.Map:
		for key, member := range value {
			f.addCBOR(at+"."+key, member)
		}
	case cbor.List:
		for i, member := range value {
			f.addCBOR(fmt.Sprint(at, ".", i), member)
		}
	default:
		f[strings.TrimPrefix(at, ".")] = fmt.Sprintf("%s", value)
	}
}
