// Package finding is the vocabulary that the checks share with everything that
// reports them: the plan, the check command and the engine.
package finding

import (
	"slices"
	"strings"
)

// Severity says whether a finding stops a plan.
type Severity string

// The severities, from the one that stops a plan to the one that does not.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Stage says who would object to what a check finds, and when.
type Stage string

// The stages, in the order that a subscriber meets them.
const (
	// Model is layer 1: the API model's lengths, ranges, patterns and enums.
	Model Stage = "model"
	// Service is layer 2: the service's own rules, applied before it stores anything.
	Service Stage = "service"
	// Delivery is layer 3: the request is stored, and deliveries fail or vanish.
	Delivery Stage = "delivery"
	// Sample is a test event that does not do what it expects.
	Sample Stage = "sample"
	// Change is a consequence of a planned change, not a fault of the configuration.
	Change Stage = "change"
)

// Check is one rule. Its ID is public: users write it in skip_checks.
type Check struct {
	ID       string
	Severity Severity
	Stage    Stage
	// Summary is a short constant headline, without the ID or a full stop.
	Summary string
	// Rule states what is checked, in Markdown, for the list of checks.
	Rule string
}

// Finding is one place where a request breaks a check.
type Finding struct {
	*Check
	// Path is the member at fault.
	Path Path
	// Message says what is wrong, in the service's words where they are known.
	// It never holds a header, query or attribute value.
	Message string
	// Fix says what to do about it.
	Fix string
}

// At returns a finding of this check.
func (c *Check) At(path Path, message, fix string) Finding {
	return Finding{Check: c, Path: path, Message: message, Fix: fix}
}

// Detail is the message followed by the fix.
func (f Finding) Detail() string {
	return strings.TrimSpace(f.Message + "\n\n" + f.Fix)
}

// List holds findings in a stable order.
type List []Finding

// Errors returns the findings that stop a plan.
func (l List) Errors() List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return f.Severity != Error })
}

// Without drops the findings of the checks with these IDs.
func (l List) Without(ids ...string) List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return slices.Contains(ids, f.ID) })
}
