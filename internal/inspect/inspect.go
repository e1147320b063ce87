// Package inspect finds the faults in a resource's attribute values. It is what
// the provider's validation and the check command both run.
package inspect

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"

	"terraform-provider-eventsv2/internal/finding"
	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/rules"
	"terraform-provider-eventsv2/internal/sample"
)

// Subscriber checks a subscriber and proves it on its test events.
func Subscriber(attributes mapping.Object, caller rules.Context) finding.List {
	var (
		input  eventbridgev2.CreateSubscriberInput
		extras struct {
			TestEvent  []sample.Event
			SkipChecks []string
		}
	)
	unknown, faults := mapping.Decode(attributes, &input)
	unknownExtras, faultyExtras := mapping.Decode(attributes, &extras)
	caller.Unknown = slices.Concat(unknown, unknownExtras)

	return slices.Concat(faults, faultyExtras, unknownChecks(attributes, extras.SkipChecks), Unskipped(attributes, slices.Concat(
		rules.Subscriber(&input, caller),
		resumePosition(attributes),
		sample.Prove(&input, extras.TestEvent, caller.Unknown),
	)))
}

// resumePosition checks the one argument that only an update sends.
func resumePosition(attributes mapping.Object) finding.List {
	var update eventbridgev2.UpdateSubscriberInput
	_, faults := mapping.Decode(mapping.Object{"resume_position": attributes["resume_position"]}, &update)
	return append(faults, rules.Model(&update, finding.Unknown{finding.At("SubscriberArn")})...)
}

func unknownChecks(attributes mapping.Object, ids []string) finding.List {
	if !mapping.IsWhollyKnown(attributes["skip_checks"]) {
		return nil
	}
	return rules.SkipChecks(ids)
}

// Unskipped drops the findings that skip_checks names. While that list is
// unknown it may name any check, so every finding waits.
func Unskipped(attributes mapping.Object, findings finding.List) finding.List {
	if !mapping.IsWhollyKnown(attributes["skip_checks"]) {
		return nil
	}
	var extras struct{ SkipChecks []string }
	mapping.Decode(attributes, &extras)
	return findings.Without(extras.SkipChecks...)
}

// EventBus checks a bus.
func EventBus(attributes mapping.Object, caller rules.Context) finding.List {
	return run(rules.EventBus, attributes, caller)
}

// EventSource checks an event source.
func EventSource(attributes mapping.Object, caller rules.Context) finding.List {
	return run(rules.EventSource, attributes, caller)
}

// ResourcePolicy checks a bus's policy.
func ResourcePolicy(attributes mapping.Object, caller rules.Context) finding.List {
	return run(rules.ResourcePolicy, attributes, caller)
}

func run[Input any](check func(*Input, rules.Context) finding.List, attributes mapping.Object, caller rules.Context) finding.List {
	var (
		input  Input
		faults finding.List
	)
	caller.Unknown, faults = mapping.Decode(attributes, &input)
	return append(faults, check(&input, caller)...)
}
