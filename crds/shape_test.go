package crds_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Without a type, server-side apply treats a list as one value, which may or may not be meant.
func TestEveryListDeclaresItsType(t *testing.T) {
	for _, n := range allNodes(t) {
		if n.Type == "array" {
			assert.NotNil(t, n.XListType, n.String())
		}
	}
}

// An older server finds an unchanged null unequal to itself.
func TestNothingUnderAnImmutableFieldIsNullable(t *testing.T) {
	immutable := 0
	for _, n := range allNodes(t) {
		if !slices.ContainsFunc(n.XValidations, func(r apiextensionsv1.ValidationRule) bool { return strings.Contains(r.Rule, "== oldSelf") }) {
			continue
		}
		immutable++
		for _, below := range n.withDescendants() {
			assert.False(t, below.Nullable, below.String())
		}
	}
	assert.Positive(t, immutable)
}

func TestNoNameOrValueTurnsIntoABooleanInYAML(t *testing.T) {
	booleans := []string{"on", "off", "yes", "no", "y", "n"}
	for _, n := range allNodes(t) {
		for name := range n.Properties {
			if slices.Contains(booleans, strings.ToLower(name)) {
				assert.Contains(t, n.Properties, "true", "%s has the field %s, and no alias for it", n, name)
			}
		}
		for _, value := range n.Enum {
			assert.NotContains(t, booleans, strings.ToLower(strings.Trim(string(value.Raw), `"`)), n.String())
		}
	}
}
