package e2e_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-eventsv2/internal/acctest"
	"terraform-provider-eventsv2/internal/fixture"
)

// examples is the part of examples/ that one test runs, as patterns of filepath.Match.
type examples []string

var exampleTests = map[string]struct {
	files examples
	run   func(*testing.T, examples)
}{
	"reference": {examples{
		"provider/provider.tf", "resources/*/resource.tf", "targets/*.tf", "drift/replacement.tf", "functions/*/function.tf",
		"data-sources/*/data-source.tf", "list-resources/*/list-resource.tfquery.hcl", "resources/*/import.sh", "resources/*/import-by-identity.tf",
	}, runReference},
	"demo":        {examples{"demo/main.tf", "demo/mistakes/main.tf"}, runDemo},
	"testing":     {examples{"testing/*.tf", "testing/tests/*.tftest.hcl", "testing/tests/publish/*.tf"}, runOwnTests},
	"module":      {examples{"modules/subscriber/*.tf", "modules/subscriber/tests/*.tftest.hcl", "modules/subscriber/tests/bus/*.tf"}, runOwnTests},
	"module call": {examples{"modules/*.tf", "modules/subscriber/*.tf"}, runModuleCalls},
	"with aws":    {examples{"with-aws/*.tf", "with-aws/tests/*.tftest.hcl"}, runWithMockedAWS},
	"recovery":    {examples{"recovery/*.tf"}, runRecovery},
	"workflow":    {examples{"drift/workflow.yml"}, runActionlint},
}

func TestExamples(t *testing.T) {
	t.Parallel()
	for name, test := range exampleTests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test.run(t, test.files)
		})
	}
}

func TestExamplesAreAllRun(t *testing.T) {
	var run []string
	for _, test := range exampleTests {
		run = append(run, test.files.names(t)...)
	}
	acctest.Must(t, fs.WalkDir(examplesDir(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir // Left by someone who tried an example in place.
		case entry.IsDir(), strings.HasPrefix(entry.Name(), "."), strings.HasPrefix(entry.Name(), "terraform.tfstate"):
		case !slices.Contains(run, name):
			t.Errorf("no test runs examples/%s", name)
		}
		return nil
	}))
}

func examplesDir() fs.FS {
	return os.DirFS(filepath.Join(fixture.Root(), "examples"))
}

func (e examples) names(t *testing.T) []string {
	t.Helper()
	var names []string
	for _, pattern := range e {
		matches, err := fs.Glob(examplesDir(), pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("no example matches %s: %v", pattern, err)
		}
		names = append(names, matches...)
	}
	return names
}

func readExample(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(examplesDir(), name)
	acctest.Must(t, err)
	return string(text)
}

// take removes the files that end in one of the suffixes from names, and returns their text together.
func take(t *testing.T, names *[]string, suffixes ...string) string {
	t.Helper()
	var text strings.Builder
	*names = slices.DeleteFunc(*names, func(name string) bool {
		taken := slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
		if taken {
			text.WriteString(readExample(t, name))
		}
		return taken
	})
	return text.String()
}

// workspace copies the files, and returns the workspace in the directory of the first.
func (e examples) workspace(t *testing.T) *acctest.Workspace {
	t.Helper()
	w, names := acctest.WorkspaceAt(t, t.TempDir()), e.names(t)
	for _, name := range names {
		w.Write(name, readExample(t, name))
	}
	w.Dir = filepath.Join(w.Dir, filepath.Dir(names[0]))
	return w
}

// runQuietly fails the test on any diagnostic: a sound example earns no warning.
func runQuietly(t *testing.T, w *acctest.Workspace, command string, args ...string) acctest.Report {
	t.Helper()
	report := w.Report(command, args...)
	if report.Code != 0 || len(report.Diagnostics) > 0 {
		t.Fatalf("terraform %s exited with %d and planned %v:\n%s", command, report.Code, report.Actions, report.Text())
	}
	return report
}

// runReference runs the snippets of the reference pages as one configuration.
func runReference(t *testing.T, files examples) {
	names := files.names(t)
	queries, commands := take(t, &names, ".tfquery.hcl"), take(t, &names, "import.sh")
	imports, lookups := take(t, &names, "import-by-identity.tf"), take(t, &names, "data-source.tf")
	w := acctest.WorkspaceAt(t, t.TempDir())
	w.Write("main.tf", take(t, &names, ".tf"))
	w.Must("init")
	runQuietly(t, w, "apply", "-auto-approve")

	// Lookups by name, and an event for every target, need the subscribers to exist.
	w.Write("later.tf", lookups+`
resource "eventsv2_event" "for_all" {
  event_bus_arn = eventsv2_event_bus.orders.arn
  source        = "shop.orders"
  detail_type   = "OrderPlaced"
  detail        = jsonencode({ id = "o-2", customer = "c-2", total = 600 })
}
output "outcomes" { value = eventsv2_event.for_all.outcomes }
output "arns" {
  value = [eventsv2_event_bus.orders.arn, eventsv2_subscriber.large_orders.arn, eventsv2_event_source.invoices.arn]
}`)
	if changed := runQuietly(t, w, "apply", "-auto-approve").Actions; len(changed) != 1 {
		t.Errorf("the second apply should only publish: %v", changed)
	}
	var outcomes map[string]struct{ Status, Explanation string }
	w.Output("outcomes", &outcomes)
	if want := strings.Count(readWorkspace(t, w, "main.tf"), `resource "eventsv2_subscriber"`); len(outcomes) != want {
		t.Errorf("%d of %d subscribers saw the event", len(outcomes), want)
	}
	for name, outcome := range outcomes {
		if outcome.Status != "delivered" {
			t.Errorf("%s: %s", name, outcome.Explanation)
		}
	}
	checkCommentedOutputs(t, w, readWorkspace(t, w, "main.tf")+lookups)

	// The examples spell out ARNs, whose last segment the service generates.
	var arns, replacements []string
	w.Output("arns", &arns)
	for _, arn := range arns {
		replacements = append(replacements, arn[:strings.LastIndex(arn, "/")]+"/k3v9x0q7m2b8d4f6h1j5n7p9r", arn)
	}
	actual := strings.NewReplacer(replacements...)
	t.Run("import", func(t *testing.T) {
		for command := range strings.Lines(actual.Replace(commands)) {
			words := strings.Fields(command)
			w.Must(slices.Concat(words[1:2], []string{"-state=imported.tfstate"}, words[2:])...)
		}
	})
	t.Run("import by identity", func(t *testing.T) {
		w := acctest.WorkspaceAt(t, w.Dir)
		w.SkipBelow("1.12")
		w.Write("later.tf", actual.Replace(imports))
		w.Must("state", "rm", "eventsv2_event_bus.orders", "eventsv2_resource_policy.orders", "eventsv2_subscriber.large_orders", "eventsv2_event_source.invoices")
		want := map[string]string{
			"eventsv2_event_bus.orders": "import", "eventsv2_resource_policy.orders": "import", "eventsv2_event_source.invoices": "import",
			"eventsv2_subscriber.large_orders": "update", // The service knows nothing of its test events.
			"eventsv2_event.for_all":           "delete",
		}
		if diff := cmp.Diff(want, runQuietly(t, w, "plan").Actions); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("query", func(t *testing.T) {
		w := acctest.WorkspaceAt(t, w.Dir)
		w.SkipBelow("1.14")
		w.Write("main.tfquery.hcl", queries)
		listed := w.Must("query")
		for _, arn := range arns {
			if !strings.Contains(listed, arn) {
				t.Errorf("%s is not in:\n%s", arn, listed)
			}
		}
	})
}

func readWorkspace(t *testing.T, w *acctest.Workspace, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(w.Dir, name))
	acctest.Must(t, err)
	return string(text)
}

// checkCommentedOutputs holds each output of config to the JSON in the comment that ends it.
func checkCommentedOutputs(t *testing.T, w *acctest.Workspace, config string) {
	t.Helper()
	var outputs map[string]struct{ Value any }
	acctest.Must(t, json.Unmarshal([]byte(w.Must("output", "-json")), &outputs))
	for _, block := range regexp.MustCompile(`(?ms)^output "(\w+)" \{\n(.*?)\n\}`).FindAllStringSubmatch(config, -1) {
		_, comment, _ := strings.Cut(block[2], " # ")
		var want any
		if err := json.Unmarshal([]byte(comment), &want); err != nil {
			t.Errorf("output %s does not end in a comment with its value: %v", block[1], err)
		} else if diff := cmp.Diff(want, outputs[block[1]].Value); diff != "" {
			t.Errorf("output %s: %s", block[1], diff)
		}
	}
}

func runDemo(t *testing.T, _ examples) {
	output, err := exec.Command(filepath.Join(fixture.Root(), "tools", "demo.sh"), acctest.Binary(t), acctest.Terraform(t)).CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	mistakes, sound, _ := strings.Cut(string(output), "== 2.")
	for _, want := range []string{"[deduplication-id-constant]", "[test-event-not-matched]", "[target-block-mismatch]"} {
		if !strings.Contains(mistakes, want) {
			t.Errorf("the plan lacks %s:\n%s", want, mistakes)
		}
	}
	if !regexp.MustCompile(`(?s)Delivered.*Filtered out.*Dead-lettered`).MatchString(sound) {
		t.Errorf("the three outcomes are not in:\n%s", sound)
	}
}

// runOwnTests runs `terraform test`, whose provider blocks make warnings errors.
func runOwnTests(t *testing.T, files examples) {
	w := files.workspace(t)
	w.Must("init")
	if output := w.Must("test"); !regexp.MustCompile(`Success! [1-9]\d* passed`).MatchString(output) || strings.Contains(output, "Warning") {
		t.Error(output)
	}
}

func runWithMockedAWS(t *testing.T, files examples) {
	executable := os.Getenv("EVENTSV2_TEST_AWS_PROVIDER")
	if executable == "" {
		t.Skip("EVENTSV2_TEST_AWS_PROVIDER does not name hashicorp/aws's executable: after `tools/conda.sh terraform-provider-aws`, `make test` sets it")
	}
	host := "registry.terraform.io"
	if acctest.OpenTofu() {
		host = "registry.opentofu.org"
	}
	dir := filepath.Join(acctest.Mirror(), host, "hashicorp", "aws", "6.46.0", runtime.GOOS+"_"+runtime.GOARCH)
	acctest.Must(t, os.MkdirAll(dir, 0o700))
	acctest.Must(t, os.Symlink(executable, filepath.Join(dir, "terraform-provider-aws")))
	t.Cleanup(func() { acctest.Must(t, os.RemoveAll(dir)) })
	runOwnTests(t, files)
}

// runModuleCalls applies the example's own calls, beside those of testdata/module_calls.tf.
func runModuleCalls(t *testing.T, files examples) {
	const secret = "a-key-that-no-plan-shows"
	calls, err := os.ReadFile(filepath.Join("testdata", "module_calls.tf"))
	acctest.Must(t, err)
	w := files.workspace(t)
	w.Env = []string{"TF_VAR_loyalty_api_key=" + secret}
	w.Write("calls.tf", string(calls))
	w.Must("init")
	if output := w.Must("validate") + w.Apply(); strings.Contains(output, "Warning") || strings.Contains(output, secret) {
		t.Errorf("a warning or the secret is in:\n%s", output)
	}
	runQuietly(t, w, "plan", "-detailed-exitcode")

	// Whether its values were known at plan or not, the service holds the same subscriber.
	var stored map[string]map[string]map[string]any
	w.Output("stored", &stored)
	if diff := cmp.Diff(stored["known"], stored["unknown"]); diff != "" {
		t.Error(diff)
	}
	for name, blocks := range stored["known"] {
		block, _, _ := strings.Cut(name, "-")
		if want := []any{block + "_parameters"}; block != "none" && !cmp.Equal(blocks["parameters"], want) {
			t.Errorf("%s has the blocks %v", name, blocks["parameters"])
		}
	}
}

// runRecovery dead-letters events while their target is down, and replays those events alone.
func runRecovery(t *testing.T, files examples) {
	const targetARN = "arn:aws:execute-api:us-east-1:123456789012:a1b2c3d4e5/live/POST/orders"
	var down atomic.Bool
	received := make(chan string, 100)
	target := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		var event struct{ Detail struct{ ID string } }
		if json.NewDecoder(request.Body).Decode(&event) != nil || down.Load() && strings.HasPrefix(event.Detail.ID, "lost") {
			response.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		received <- event.Detail.ID
	}))
	t.Cleanup(target.Close)
	service := acctest.Served(t, "--region", "us-east-1", "--route", targetARN+"="+target.URL)

	w := files.workspace(t)
	w.Write("provider.tf", fmt.Sprintf("provider \"eventsv2\" {\n region = \"us-east-1\"\n endpoint = %q\n}", service.URL))
	w.Must("init")
	runQuietly(t, w, "apply", "-auto-approve")
	time.Sleep(time.Second) // A replay starts on a whole second, and cannot start before its bus did.

	down.Store(true)
	w.Write("outage.tf", `
resource "eventsv2_event" "order" {
  for_each      = toset(["lost-1", "kept", "lost-2"])
  event_bus_arn = eventsv2_event_bus.orders.arn
  source        = "shop.orders"
  detail_type   = "OrderPlaced"
  detail        = jsonencode({ id = each.key })
}
data "eventsv2_deliveries" "failures" {
  target_arn = local.dead_letter_arn
  depends_on = [eventsv2_event.order]
}
output "records" { value = data.eventsv2_deliveries.failures.messages[*].payload }`)
	runQuietly(t, w, "apply", "-auto-approve")
	var records []string
	w.Output("records", &records)

	down.Store(false)
	variables, err := json.Marshal(map[string][]string{"dead_letters": slices.Concat(records, records)})
	acctest.Must(t, err)
	w.Write("dead-letters.auto.tfvars.json", string(variables))
	runQuietly(t, w, "apply", "-auto-approve")

	want, got := map[string]int{"kept": 1, "lost-1": 1, "lost-2": 1}, map[string]int{}
	for deadline := time.After(30 * time.Second); len(got) < len(want); {
		select {
		case id := <-received:
			got[id]++
		case <-deadline:
			t.Fatalf("received only %v, from the records %s", got, records)
		}
	}
	w.Write("dead-letters.auto.tfvars.json", "{}")
	removed := runQuietly(t, w, "apply", "-auto-approve").Actions
	if !maps.Equal(got, want) || len(received) > 0 || len(removed) != 1 {
		t.Errorf("received %v and %d more; clearing the records changed %v", got, len(received), removed)
	}
}

func runActionlint(t *testing.T, files examples) {
	actionlint, err := exec.LookPath("actionlint")
	if err != nil {
		t.Skip("actionlint is not on PATH: `make lint` installs and runs it")
	}
	command := exec.Command(actionlint, files.names(t)...)
	command.Dir = filepath.Join(fixture.Root(), "examples")
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%s", err, output)
	}
}
