package claim

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const hashLength = 8

// requestName must fit a label value, since plugins label their objects with it.
func requestName(claim string, r *Request) string {
	name := claim + "-" + r.Section
	if r.section != nil && r.section.Spec.Selection == plugins.SelectionMany {
		name += "-" + r.Registration
	}
	if len(name) <= validation.LabelValueMaxLength {
		return name
	}
	hash := sha256.Sum256([]byte(name))
	start := strings.TrimRight(name[:validation.LabelValueMaxLength-1-hashLength], "-.")
	return start + "-" + hex.EncodeToString(hash[:])[:hashLength]
}
