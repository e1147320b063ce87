package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"terraform-provider-eventsv2/internal/engine/store"
)

type request struct {
	caller           store.Caller
	action, resource string
	keys             Keys
}

// allows evaluates a policy as IAM does: some statement allows, and none denies.
func allows(document string, r request) bool {
	allowed := false
	for _, statement := range gjson.Get(document, "Statement").Array() {
		effect := statement.Get("Effect").Str
		if !r.covered(statement, effect == "Deny") {
			continue
		}
		if effect == "Deny" {
			return false
		}
		allowed = allowed || effect == "Allow"
	}
	return allowed
}

// covered reports whether a statement applies. A condition that the engine
// cannot evaluate counts as undecided, which is to deny.
func (r request) covered(statement gjson.Result, undecided bool) bool {
	element := func(name string, matches func(gjson.Result) bool) bool {
		if excluded := statement.Get("Not" + name); excluded.Exists() {
			return !slices.ContainsFunc(excluded.Array(), matches)
		}
		return slices.ContainsFunc(statement.Get(name).Array(), matches)
	}
	if !element("Principal", r.isPrincipal) ||
		!element("Action", func(v gjson.Result) bool { return like(strings.ToLower(v.Str), strings.ToLower(r.action)) }) ||
		!element("Resource", func(v gjson.Result) bool { return like(v.Str, r.resource) }) {
		return false
	}
	for operator, conditions := range statement.Get("Condition").Map() {
		for key, wanted := range conditions.Map() {
			if !holds(operator, wanted.Array(), r.values(key), undecided) {
				return false
			}
		}
	}
	return true
}

// isPrincipal takes any role or user of an account for the account.
func (r request) isPrincipal(principal gjson.Result) bool {
	return principal.Str == "*" || slices.ContainsFunc(principal.Get("AWS").Array(), func(v gjson.Result) bool {
		return v.Str == "*" || v.Str == r.caller.Account || strings.Contains(v.Str, "::"+r.caller.Account+":")
	})
}

func (r request) values(key string) []string {
	if strings.EqualFold(key, "aws:PrincipalAccount") {
		return []string{r.caller.Account}
	}
	for name, values := range r.keys {
		if strings.EqualFold(name, key) {
			return values
		}
	}
	return nil
}

func holds(operator string, wanted []gjson.Result, values []string, undecided bool) bool {
	if operator == "Null" {
		return slices.ContainsFunc(wanted, func(w gjson.Result) bool { return w.Bool() == (len(values) == 0) })
	}
	operator, all := strings.CutPrefix(operator, "ForAllValues:")
	operator, some := strings.CutPrefix(operator, "ForAnyValue:")
	operator, ifExists := strings.CutSuffix(operator, "IfExists")
	negated := strings.Contains(operator, "Not")
	var equal func(wanted, value string) bool
	switch strings.Replace(operator, "Not", "", 1) {
	case "StringEquals":
		equal = func(wanted, value string) bool { return wanted == value }
	case "StringEqualsIgnoreCase", "Bool":
		equal = strings.EqualFold
	case "StringLike", "ArnLike", "ArnEquals":
		equal = like
	default:
		return undecided
	}
	if len(values) == 0 {
		return all || ifExists || negated && !some
	}
	passes := func(value string) bool {
		return slices.ContainsFunc(wanted, func(w gjson.Result) bool { return equal(w.String(), value) }) != negated
	}
	if all {
		return !slices.ContainsFunc(values, func(value string) bool { return !passes(value) })
	}
	return slices.ContainsFunc(values, passes)
}

// like matches IAM's wildcards: * for any text, ? for one character.
func like(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return pattern == text
	}
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	matched, _ := regexp.MatchString("(?s)^"+expression+"$", text)
	return matched
}
