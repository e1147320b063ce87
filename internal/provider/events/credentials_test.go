package events

import "testing"

func TestCredentialsAreRedacted(t *testing.T) {
	for given, want := range map[string]string{
		"":                             "",
		`{"MessageGroupId":"<token>"}`: `{"MessageGroupId":"<token>"}`,
		`{"HeaderParameters":{"Authorization":"a","Idempotency-Key":"b","X-Api-Key":"c","X-Reason":"d"},"QueryStringParameters":{"access_token":"e"}}`: `{"HeaderParameters":{"Authorization":"(redacted)","Idempotency-Key":"b","X-Api-Key":"(redacted)","X-Reason":"d"},"QueryStringParameters":{"access_token":"(redacted)"}}`,
	} {
		if got := withoutCredentials(given); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
