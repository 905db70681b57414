package owned_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/fleetgate/fleetgate/controllers/owned"
)

func TestShortNamesStay(t *testing.T) {
	assert.Equal(t, "orders-zeebe", owned.Name("orders", "zeebe"))
	longest := strings.Repeat("a", 57)
	assert.Equal(t, longest+"-zeebe", owned.Name(longest, "zeebe"))
	assert.Equal(t, map[string]string{
		"camunda.io/cluster": "orders", "camunda.io/component": "zeebe", "app.kubernetes.io/managed-by": "camunda-operator",
	}, owned.Labels(owned.ClusterLabel, "orders", "zeebe"))
}

func TestLongNamesAreCutAndHashed(t *testing.T) {
	// The SHA-256 of 64 times "a" starts with ffe054fe7a.
	assert.Equal(t, strings.Repeat("a", 46)+"-ffe054fe7a-zeebe", owned.Name(strings.Repeat("a", 64), "zeebe"))

	seen := map[string]bool{}
	for _, separator := range []string{".", "-"} {
		for at := 1; at < 252; at++ {
			name := strings.Repeat("a", at) + separator + strings.Repeat("b", 252-at)
			value, child := owned.LabelValue(name), owned.Name(name, "zeebe")

			assert.Empty(t, content.IsLabelValue(value), value)
			assert.Empty(t, content.IsDNS1123Subdomain(child), child)
			assert.LessOrEqual(t, len(child), 63)
			assert.False(t, seen[value] || seen[child], "%s collides", name)
			seen[value], seen[child] = true, true
		}
	}
}
