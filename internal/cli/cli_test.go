package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2/types"
	"go.uber.org/goleak"

	"terraform-provider-eventsv2/internal/client"
)

// The tests' resources live where no default would look for them.
const (
	region  = "eu-west-1"
	account = "111122223333"
	queue   = "arn:aws:sqs:" + region + ":" + account + ":"
)

// TestMain hides the machine's settings from the commands, and lets only idle connections outlive them.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "EVENTSV2_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("AWS_CONFIG_FILE", os.DevNull)
	os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

type result struct {
	code           int
	stdout, stderr string
}

func run(tb testing.TB, stdin string, args ...string) result {
	var stdout, stderr bytes.Buffer
	code := Run(tb.Context(), "test", args, strings.NewReader(stdin), &stdout, &stderr)
	return result{code, stdout.String(), stderr.String()}
}

// want checks the exit code, and that the output holds each text.
func (r result) want(tb testing.TB, code int, texts ...string) result {
	tb.Helper()
	if r.code != code {
		tb.Fatalf("exit code %d, want %d\n%s%s", r.code, code, r.stdout, r.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			tb.Fatalf("want %q in\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

func decode[T any](t *testing.T, r result) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &value); err != nil {
		t.Fatalf("%v in\n%s", err, r.stdout)
	}
	return value
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(tb testing.TB, content string) string {
	name := filepath.Join(tb.TempDir(), "file")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return name
}

// newStore returns a store with these buses. The first has three subscribers:
// "large" takes totals over 500, "broken" fails on events with a "fail", and "stopped" waits for a "later".
func newStore(tb testing.TB, buses ...string) string {
	store := filepath.Join(tb.TempDir(), "store.db")
	c := must(client.New(tb.Context(), client.Config{Region: region, AccountID: account, Local: &client.Local{Store: store}}))
	defer c.Close()
	var arns []*string
	for _, name := range buses {
		arns = append(arns, must(c.CreateEventBus(tb.Context(), &eventbridgev2.CreateEventBusInput{Name: &name})).EventBusArn)
	}
	subscribe := func(name, target, detail string, state types.SubscriberState) {
		must(c.CreateSubscriber(tb.Context(), &eventbridgev2.CreateSubscriberInput{
			Name: &name, EventBusArn: arns[0], State: state,
			InvokeConfiguration:    &types.InvokeConfiguration{TargetArn: new(queue + target), RoleArn: new("arn:aws:iam::" + account + ":role/delivery")},
			FilterConfiguration:    &types.FilterConfiguration{Filters: []types.Filter{{Scope: types.FilterScopeData, Pattern: new(`{"detail": ` + detail + `}`)}}},
			RetryPolicy:            &types.RetryPolicy{MaxRetryAttempts: new(int32(0))},
			OnFailureConfiguration: &types.OnFailureConfiguration{Arn: new(queue + "failures")},
			LogConfiguration:       &types.LogConfiguration{Level: types.LogLevelError},
		}))
	}
	subscribe("large", "review", `{"total": [{"numeric": [">", 500]}]}`, types.SubscriberStateRunning)
	subscribe("broken", "no-group.fifo", `{"fail": [true]}`, types.SubscriberStateRunning)
	subscribe("stopped", "later", `{"later": [true]}`, types.SubscriberStateStopped)
	return store
}

func TestEachCommandHasAnExample(t *testing.T) {
	for _, command := range []string{"serve", "publish", "deliveries", "diagnose", "check"} {
		run(t, "", command, "--help").want(t, 0, "Examples:", program+" "+command)
		run(t, "").want(t, 0, command)
	}
}

func TestWrongUsage(t *testing.T) {
	for line, want := range map[string]string{
		"chek":                                 "Did you mean this?",
		"check":                                "check --help",
		"check - --skip-checks target-regoin":  "target-region",
		"deliveries --store a --endpoint b":    "none of the others",
		"deliveries --target review":           "takes an ARN",
		"diagnose --endpoint localhost":        "http:// or https://",
		"publish --source s":                   "detail-type",
		"publish --detail {}":                  "needs --source",
		"publish --data {} file":               "not both",
		"publish --data {} --metadata tenant":  "KEY=VALUE",
		"publish missing.json":                 "no such file",
		"publish":                              "no event in standard input",
		"serve --targets real":                 `"sandbox" or "aws"`,
		"serve --route " + queue + "q":         "ARN=URL",
		"serve --listen 4010":                  "host:port",
		"serve --account-id 12":                "12 digits",
		"serve --tls-cert a.pem":               "tls-key",
		"serve --tls-cert a.pem --tls-key b":   "cannot load the TLS certificate",
		"serve --access-keys-file missing.txt": "cannot read the access keys",
	} {
		t.Run(line, func(t *testing.T) {
			t.Chdir(t.TempDir())
			run(t, "", strings.Fields(line)...).want(t, exitBadInput, want)
		})
	}
}

func TestOnlyServeCreatesAStore(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, line := range []string{"deliveries", "deliveries --logs", "diagnose", "diagnose --bus b", "publish --data {}"} {
		run(t, "", strings.Fields(line)...).want(t, exitFailed, "there is no local store", client.DefaultStore)
	}
	if _, err := os.Stat(filepath.Dir(client.DefaultStore)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the store's directory exists: %v", err)
	}
}

func TestTheDatabasePasswordStaysSecret(t *testing.T) {
	// The host is a directory with no socket in it.
	for _, store := range []string{
		"postgres://me:hunter2@/events?host=" + t.TempDir(), "postgres:///events?password=hunter2&host=" + t.TempDir(),
		"postgres://me:hunter2/x@/events", "mysql://me:hunter2@/events",
	} {
		for _, line := range []string{"serve --listen 127.0.0.1:0", "deliveries", "diagnose", "publish --data {}"} {
			r := run(t, "", append(strings.Fields(line), "--store", store)...).want(t, exitFailed, "Error: ")
			if strings.Contains(r.stdout+r.stderr, "hunter2") {
				t.Errorf("%s: %s", line, r.stderr)
			}
		}
	}
}

func TestFollowingAnEvent(t *testing.T) {
	t.Setenv("EVENTSV2_STORE", newStore(t, "orders"))
	run(t, "", "deliveries").want(t, 0, "No deliveries")
	run(t, "", "diagnose").want(t, exitFailed, "ResourceNotFoundException")

	run(t, "", "publish", "--source", "shop", "--detail-type", "Order", "--detail", `{"total": 900, "fail": true, "later": true}`).
		want(t, 0, "Published event ", "large: 1 delivered", "broken: 1 dead-lettered")
	run(t, "", "diagnose").want(t, 0, "large: delivered", "broken: dead-lettered", "MessageGroupId", "stopped: pending")
	run(t, "", "deliveries").want(t, 0, "large delivered to "+queue+"review", "900", "broken dead-lettered to "+queue+"failures")
	run(t, "", "deliveries", "--logs").want(t, 0, "ERROR broken EVENT_DELIVERY_ATTEMPT")
	for _, filter := range []string{"--dead-letters", "--subscriber=broken", "--target=" + queue + "failures"} {
		if got := decode[[]map[string]any](t, run(t, "", "deliveries", "--json", filter)); len(got) != 1 || got[0]["dead_letter"] != true {
			t.Errorf("%s: got %v", filter, got)
		}
	}

	run(t, "", "publish", "--source", "shop", "--detail-type", "Order", "--detail", `{"total": 5}`).want(t, 0, "No subscriber matched")
	run(t, "", "diagnose", "--bus", "orders").want(t, 0, "large: filtered", "detail.total")
}

func TestEventDataStaysText(t *testing.T) {
	store := "--store=" + newStore(t, "orders")
	const hostile = "\u009b2J\u202e\u007f"
	run(t, "", "publish", store, "--data", "{\"detail\":\r\n{\"total\": 900, \"note\": \""+hostile+"\"}}").want(t, 0)
	for _, args := range [][]string{{"deliveries"}, {"deliveries", "--json"}, {"diagnose"}, {"diagnose", "--json"}, {"diagnose", "--bus", "\x1b" + hostile}, {"diagnose", "\x1b" + hostile}} {
		r := run(t, "", append(args, store)...)
		if output := r.stdout + r.stderr; strings.ContainsAny(output, "\x1b\r\u009b\u202e\u007f") || !strings.Contains(output, `\u009b2J\u202e`) {
			t.Errorf("%q wrote %q", args, output)
		}
	}
	if got := decode[[]struct{ Payload string }](t, run(t, "", "deliveries", "--json", store)); !strings.Contains(got[0].Payload, hostile) {
		t.Errorf("the JSON changed the payload to %q", got[0].Payload)
	}
}
