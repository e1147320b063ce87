package rules

import (
	"github.com/aws/aws-sdk-go-v2/service/eventbridgev2"

	"terraform-provider-eventsv2/internal/finding"
)

var roleAccount = &finding.Check{
	ID: "role-account", Severity: finding.Error, Stage: finding.Service,
	Summary: "Role is in another account",
	Rule:    "The delivery role is in the caller's account.",
}

var attributeNull = &finding.Check{
	ID: "attribute-null", Severity: finding.Error, Stage: finding.Service,
	Summary: "Message attribute is null",
	Rule:    "A map of message attributes holds no null. Only a request written as JSON or CBOR can.",
}

// NullAttribute is the finding for a null in a map of message attributes.
// The SDK's types cannot hold one, so whoever decodes a request must look for it.
func NullAttribute(path finding.Path) finding.List {
	return finding.List{attributeNull.At(path, printable(path.String())+" must not be null", "Give the attribute a DataType and a value, or remove it.")}
}

type subscriber struct {
	*checker
	in *eventbridgev2.CreateSubscriberInput
}

// Subscriber checks the definition of a subscriber.
func Subscriber(in *eventbridgev2.CreateSubscriberInput, caller Context) finding.List {
	s := &subscriber{checker: newChecker(in, caller), in: in}
	s.home(finding.At("EventBusArn"), in.EventBusArn)
	path := finding.At("InvokeConfiguration", "RoleArn")
	if differ(s.arn(path, orZero(in.InvokeConfiguration).RoleArn).AccountID, caller.Account) {
		s.report(roleAccount, path, "Access denied.", "Use a role in account "+caller.Account+".")
	}
	s.position()
	s.tags(in.Tags)
	return s.findings
}
