package eventobserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

func TestFindKind(t *testing.T) {
	served := []metav1.APIResource{
		{Name: "pods/status", Kind: "Pod", Verbs: []string{"get", "patch"}},
		{Name: "pods", Kind: "Pod", Namespaced: true, Verbs: []string{"get", "list", "patch"}},
		{Name: "componentstatuses", Kind: "ComponentStatus", Verbs: []string{"get", "list"}},
	}
	kind, err := findKind(v1alpha1.APITypes{Version: "v1", Kind: "Pod", Plural: "pods"}, served)
	require.NoError(t, err)
	assert.Equal(t, "pods", kind.Resource.Resource)
	assert.True(t, kind.Namespaced)

	for message, types := range map[string]v1alpha1.APITypes{
		"does not serve the kind Pood in v1":     {Version: "v1", Kind: "Pood"},
		"no kind pod; did you mean Pod?":         {Version: "v1", Kind: "pod"},
		"no kind pods; did you mean Pod?":        {Version: "v1", Kind: "pods"},
		`the plural of Pod is "pods", not "pod"`: {Version: "v1", Kind: "Pod", Plural: "pod"},
		"ComponentStatus does not support patch": {Version: "v1", Kind: "ComponentStatus"},
	} {
		_, err := findKind(types, served)
		require.ErrorContains(t, err, message)
		assert.Equal(t, v1alpha1.ReasonUnknownKind, reasonFor(err))
	}
}
