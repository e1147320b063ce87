package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-eventsv2/internal/finding"
	"terraform-provider-eventsv2/internal/jsonata"
	"terraform-provider-eventsv2/internal/target"
)

var (
	expressionSyntax = &finding.Check{
		ID: "expression-syntax", Severity: finding.Error, Stage: finding.Service,
		Summary: "Expression does not parse",
		Rule:    "Whatever is wrapped in `{% %}` parses as JSONata.",
	}
	expressionPadded = &finding.Check{
		ID: "expression-whitespace", Severity: finding.Error, Stage: finding.Service,
		Summary: "Expression has whitespace outside its delimiters",
		Rule:    "Nothing, not even a heredoc's newline, stands outside an expression's `{% %}`.",
	}
	expressionNewer = &finding.Check{
		ID: "expression-newer-operator", Severity: finding.Warning, Stage: finding.Service,
		Summary: "Expression uses an operator of JSONata 2.1",
		Rule:    "An expression uses neither `??` nor `?:`. AWS does not say which version of JSONata it runs.",
	}
	expressionTooDeep = &finding.Check{
		ID: "expression-too-deep", Severity: finding.Warning, Stage: finding.Service,
		Summary: "Expression is nested too deeply to check",
		Rule:    "An expression is within the nesting that this provider's parser reads.",
	}
)

// limitPassed is the code of a limit of our parser or evaluator, which is no fault of the language.
const limitPassed = "U1001"

// expression is a member that holds an expression which parses.
type expression struct {
	*jsonata.Expression
	member target.Member
	path   finding.Path
	source string
}

// expressions applies the service's rules on syntax, and returns the expressions that pass them.
func (s *subscriber) expressions() []expression {
	var sound []expression
	for _, member := range target.Members(s.in) {
		path, trimmed := member.Path(), strings.TrimSpace(member.Value)
		source, isExpression := target.Expression(trimmed)
		if !isExpression || !s.known(path) {
			continue
		}
		if trimmed != member.Value {
			fix := "Remove the whitespace outside {% and %}."
			if strings.HasSuffix(member.Value, "\n") {
				fix = heredocAdvice
			}
			s.reject(expressionPadded, path, notAnExpression(path), fix)
		}
		compiled, err := jsonata.Compile(source)
		if fault, refused := errors.AsType[*jsonata.Error](err); refused {
			s.syntaxError(path, source, fault)
			continue
		}
		sound = append(sound, expression{compiled, member, path, source})
	}
	return sound
}

func (s *subscriber) syntaxError(path finding.Path, source string, fault *jsonata.Error) {
	if fault.Code == limitPassed {
		s.reject(expressionTooDeep, path, "This provider cannot read the expression: "+fault.Message+".", "Break it into steps, with variables.")
		return
	}
	column := fault.Column
	if fault.Line == 1 {
		column += len("{%")
	}
	message := fmt.Sprintf("%s Syntax error %s at line %d, column %d", notAnExpression(path), fault.Code, fault.Line, column)
	if !confidential(path) {
		message += ": " + fault.Message
	}
	fix := "Correct the expression at that position, which counts from the opening {%."
	switch {
	case strings.Contains(source, ".aws:"):
		fix = `Quote a field whose name has a colon: $events.SystemMetadata."aws:EventId".`
	case strings.Contains(source, "%}"):
		fix = `An expression is the whole value. Join its parts with &, as in {% $events.Data.a & "-" & $events.Data.b %}.`
	}
	s.reject(expressionSyntax, path, message+".", fix)
}

// notAnExpression is the service's message for a member that it cannot compile.
func notAnExpression(path finding.Path) string {
	var names []string
	for _, step := range path[1:] {
		if step.Kind == finding.MemberStep {
			names = append(names, step.Name)
		}
	}
	message := strings.Join(names, ".") + " is not a valid JSONata expression."
	if path.HasPrefix(transformerPath) {
		return message
	}
	return message + " It must be wrapped in {% %} delimiters with no surrounding whitespace and parse as JSONata."
}

// confidential reports whether a member is the value of a header, a query, a path
// parameter or an attribute. It may hold a credential, so no part of it is echoed.
func confidential(path finding.Path) bool {
	return slices.ContainsFunc(path, func(step finding.Step) bool {
		return step.Kind == finding.ValueStep || step.Kind == finding.IndexStep
	})
}
