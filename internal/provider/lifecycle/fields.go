package lifecycle

import (
	"strings"

	"terraform-provider-eventsv2/internal/mapping"
	"terraform-provider-eventsv2/internal/provider/field"
)

// CommonFields are those of every object with an ARN of its own.
func CommonFields(noun, request string) field.List {
	return field.Of(request,
		field.String("arn", "ARN of the "+noun+". It ends in an id that the service generates.").Computed(),
		field.String("name", "Name of the "+noun+".").Required().CreateOnly(),
		field.String("description", "What the "+noun+" is for.").Implied("").SameIf(field.BothBlank),
		field.StringMap(tags, "Tags. They override the provider's `default_tags`.").Unsent(),
		field.StringMap(tagsAll, "All tags, with the provider's `default_tags`.").Computed(),
		field.String("creation_time", "When the "+noun+" was created, in RFC 3339.").Computed(),
		field.String("last_modified_time", "When the "+noun+" was last changed, in RFC 3339.").Volatile(),
		SkipChecks(),
	)
}

// SkipChecks is the way past a rule that AWS has since relaxed.
func SkipChecks() field.Field {
	return field.Strings("skip_checks", "Ids of [checks](../guides/checks.md) to turn off for this resource. The service and the bundled engine still apply their own.").Unsent()
}

// Revoked is the flag of an object that the bus's owner can cut off.
func Revoked() field.Field {
	return field.Bool("revoked", "Whether the bus's owner has revoked it, which is permanent. A revoked resource is planned for replacement.").Computed()
}

// OnFailure is the block that names a dead-letter queue.
func OnFailure(description string) field.Field {
	return field.Block("on_failure_configuration", description, field.Of("OnFailureConfiguration",
		field.String("arn", "ARN of the SQS queue."),
	))
}

const kmsKeyARN = "kms_key_arn"

// KeyIdentifier is an argument that names a KMS key. The service answers with the key's ARN.
func KeyIdentifier(name, description string) field.Field {
	return field.String(name, description+" A key id, key ARN, alias or alias ARN.").Implied("").SameIf(func(a, b string) bool {
		return a == b || strings.HasSuffix(a, ":key/"+b) || strings.HasSuffix(b, ":key/"+a)
	})
}

// KeyARN is the attribute that remembers which key a KeyIdentifier stood for.
func KeyARN() field.Field {
	return field.String(kmsKeyARN, "The KMS key as the service reports it, whichever way it was named.").Volatile()
}

// KeepKeyAlias puts the user's alias back in place of the key's ARN, at the given
// attribute, for as long as the service reports the key that the alias stood for.
func KeepKeyAlias(remote, known mapping.Object, names ...string) {
	key, written := mapping.Text(remote, names...), mapping.Text(known, names...)
	if key == "" {
		return
	}
	remote[kmsKeyARN] = key
	resolved, wasResolved := known[kmsKeyARN].(string)
	if strings.Contains(written, "alias/") && (!wasResolved || resolved == key) {
		last := len(names) - 1
		mapping.Block(remote, names[:last]...)[names[last]] = written
	}
}
