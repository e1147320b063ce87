package finding

import "testing"

func TestPathsDoNotShareSteps(t *testing.T) {
	filters := At("FilterConfiguration").Member("Filters")
	first, second := filters.Index(0).Member("Scope"), filters.Index(1).Value(`a"b`)
	if got, want := first.String(), "FilterConfiguration.Filters[0].Scope"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := second.String(), `FilterConfiguration.Filters[1]["a\"b"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUnknown(t *testing.T) {
	unknown := Unknown{At("Invoke", "Sqs"), At("Tags").Key("placeholder")}
	for _, tc := range []struct {
		path       Path
		at, within bool
	}{
		{At("Invoke"), false, true},
		{At("Invoke", "Sqs"), true, true},
		{At("Invoke", "Sqs", "DelaySeconds"), true, true},
		{At("Invoke", "Sns"), false, false},
		{At("Tags").Key("placeholder"), true, true},
		{At("Tags").Value("placeholder"), false, false},
	} {
		if at, within := unknown.At(tc.path), unknown.Within(tc.path); at != tc.at || within != tc.within {
			t.Errorf("%s: At = %t, Within = %t; want %t, %t", tc.path, at, within, tc.at, tc.within)
		}
	}
}

func TestListFilters(t *testing.T) {
	list := List{
		(&Check{ID: "refused", Severity: Error}).At(nil, "", ""),
		(&Check{ID: "lossy", Severity: Warning}).At(nil, "", ""),
	}
	if got := list.Errors(); len(got) != 1 || got[0].ID != "refused" {
		t.Errorf("Errors() = %v", got)
	}
	if got := list.Without("refused"); len(got) != 1 || got[0].ID != "lossy" {
		t.Errorf("Without() = %v", got)
	}
}
