package provider_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-eventsv2/internal/acctest"
)

func TestProviderArgumentsAreChecked(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, "")
	for arguments, says := range map[string][]string{
		"account_id = 12345\nendpoint = \"http://127.0.0.1:1\"\nlocal { retry_delay = \"5\" }": {"12 digits", "Set only one", "positive duration"},
		`local { targets = "real" }`:                         {"sandbox"},
		"local {}\nlocal {}":                                 {"[block-repeated]"},
		"allowed_account_ids = [\"999999999999\"]\nlocal {}": {"123456789012"},
		"": {"region"},
	} {
		w.Write("main.tf", "provider \"eventsv2\" {\n"+arguments+"\n}\n"+acctest.Bus)
		mustSay(t, w.Report("plan"), 1, says...)
	}
}

func TestTheEnvironmentCanChooseTheBundledEngine(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, acctest.Bus)
	w.Env = []string{"EVENTSV2_LOCAL=yes"}
	mustSay(t, w.Report("plan"), 1, "EVENTSV2_LOCAL must be 1 or 0")

	w.Env = []string{"EVENTSV2_LOCAL=1"}
	mustSay(t, w.Report("plan"), 0, "every other provider")
	if _, err := os.Stat(filepath.Join(w.Dir, ".eventsv2")); err == nil {
		t.Error("planning new resources made a store")
	}
	w.Apply()
	w.Env = append(w.Env, "EVENTSV2_STORE=other.db")
	mustSay(t, w.Report("plan"), 1, filepath.Join(".eventsv2", "store.db")+" (account 123456789012, region us-east-1)", "other.db")
}

func TestAProviderThatIsNotYetKnownStillPlans(t *testing.T) {
	t.Parallel()
	s := acctest.Served(t)
	reference, declaration := later("endpoint", fmt.Sprintf("%q", s.URL))
	config := strings.Replace(s.Provider(), fmt.Sprintf("%q", s.URL), reference, 1) + declaration + acctest.Bus + subscriber("test", deadLetters)
	w := acctest.NewWorkspace(t, config)
	mustBeSilent(t, w.Report("apply", "-auto-approve"))
	mustSay(t, w.Report("plan", "-replace=terraform_data.endpoint"), 0, "not refreshed")

	w.Must("state", "rm", "terraform_data.endpoint", "eventsv2_subscriber.test")
	mustSay(t, w.Report("destroy", "-auto-approve"), 1, "known only after apply")
	w.Write("import.tf", fmt.Sprintf("import {\n to = eventsv2_subscriber.test\n id = %q\n}", *described(t, s)["test"].SubscriberArn))
	mustSay(t, w.Report("plan"), 1, "Cannot import subscriber", "known only after apply")
}

func TestCallsAreSignedAsTheAssumedRole(t *testing.T) {
	t.Parallel()
	var form, signedBy atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			signedBy.Store(r.Header.Get("Authorization"))
			http.Error(w, "", http.StatusBadRequest)
			return
		}
		_ = r.ParseForm()
		form.Store(r.PostForm.Encode())
		fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ASSUMED</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
			<SessionToken>t</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
	}))
	t.Cleanup(server.Close)
	w := acctest.NewWorkspace(t, (&acctest.Service{URL: server.URL}).Provider(`allowed_account_ids = ["123456789012"]`,
		"assume_role {\n role_arn = \""+acctest.Role+"\"\n external_id = \"x-1\"\n duration = \"20m\"\n tags = { team = \"shop\" }\n}")+acctest.Bus)
	w.Env = []string{"AWS_ACCESS_KEY_ID=BASE", "AWS_SECRET_ACCESS_KEY=s", "AWS_ENDPOINT_URL_STS=" + server.URL}
	mustSay(t, w.Report("apply", "-auto-approve"), 1, `Cannot create event bus "test"`)
	sent := fmt.Sprint(form.Load(), signedBy.Load())
	for _, want := range []string{"ExternalId=x-1", "DurationSeconds=1200", "Value=shop", "Credential=ASSUMED/"} {
		if !strings.Contains(sent, want) {
			t.Errorf("%s is not in %s", want, sent)
		}
	}
}
