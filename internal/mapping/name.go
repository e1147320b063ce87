package mapping

import (
	"crypto/rand"
	"strings"
)

// NamePrefix is the attribute that stands in for a name, so that a replacement
// can be created before the subscriber that it replaces is destroyed.
const NamePrefix = "name_prefix"

// NameSuffixLength is how many characters GenerateName adds to a prefix.
const NameSuffixLength = 12

// GenerateName returns a fresh name that starts with prefix.
func GenerateName(prefix string) string {
	return prefix + strings.ToLower(rand.Text()[:NameSuffixLength])
}

// sampleName is as valid as any name that GenerateName will return, and is the same in every plan.
func sampleName(prefix string) string {
	return prefix + strings.Repeat("0", NameSuffixLength)
}
