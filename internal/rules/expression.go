package rules

import (
	"errors"
	"fmt"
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

const quoteColonAdvice = `Quote a field whose name has a colon: $events.SystemMetadata."aws:EventId".`

// expression is a member that holds an expression which parses.
type expression struct {
	*jsonata.Expression
	member target.Member
	path   finding.Path
	source string

	// probed is its result for the probe event, and text is that result as the member takes it.
	probed jsonata.Value
	text   *string
	// fixed is set if text is the result for every event.
	fixed bool
}

// expressions applies the service's rules on syntax, and returns the expressions that pass them.
func (s *subscriber) expressions() []*expression {
	var sound []*expression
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
			s.syntaxError(member, source, fault)
			continue
		}
		sound = append(sound, &expression{Expression: compiled, member: member, path: path, source: source})
	}
	return sound
}

func (s *subscriber) syntaxError(member target.Member, source string, fault *jsonata.Error) {
	path := member.Path()
	if fault.Code == limitPassed {
		s.reject(expressionTooDeep, path, "This provider cannot read the expression: "+fault.Message+".", "Break it into steps, with variables.")
		return
	}
	fix := "Correct the expression at that position, which counts from the opening {%."
	switch {
	case strings.Contains(source, ".aws:"):
		fix = quoteColonAdvice
	case strings.Contains(source, "%}"):
		fix = `An expression is the whole value. Join its parts with &, as in {% $events.Data.a & "-" & $events.Data.b %}.`
	}
	s.reject(expressionSyntax, path, notAnExpression(path)+" Syntax error "+describeFault(member, fault)+".", fix)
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

// describeFault gives a JSONata error's code and its position in the member.
// Its message quotes tokens, so that is left out for a member that may be secret.
func describeFault(member target.Member, fault *jsonata.Error) string {
	column := fault.Column
	if fault.Line == 1 {
		column += len("{%")
	}
	where := fmt.Sprintf("%s at line %d, column %d", fault.Code, fault.Line, column)
	if member.Secret() {
		return where
	}
	return where + ": " + fault.Message
}
