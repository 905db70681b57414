// Package owned names, labels and writes the objects that a reconciler keeps
// in shape for their owner.
package owned

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

const hashLength = 10

// Name returns "<owner>-<suffix>". If that exceeds 63 characters, the owner's
// name is cut and hashed, so that the suffix stays readable.
func Name(owner, suffix string) string {
	return Shorten(owner, validation.DNS1123LabelMaxLength-len(suffix)-1, hashLength) + "-" + suffix
}

// LabelValue returns name, cut and hashed if a label cannot hold it.
func LabelValue(name string) string {
	return Shorten(name, validation.LabelValueMaxLength, hashLength)
}

// Shorten returns name if it has at most limit characters. Otherwise it returns
// the start of name, a hyphen, and the first digits of the SHA-256 of name in hex.
func Shorten(name string, limit, digits int) string {
	if len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	hash := hex.EncodeToString(sum[:])[:digits]
	start := strings.TrimRight(name[:max(limit-digits-1, 0)], ".-_")
	if start == "" {
		return hash
	}
	return start + "-" + hash
}
