package cluster

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgate/fleetgate/test/effects"
)

func TestNoFieldIsSilentlyIgnored(t *testing.T) {
	walk := effects.Walk{Actor: effects.Cluster, Render: func(objects effects.Objects) any {
		in, err := inputsOf(objects)
		if err != nil {
			return err.Error()
		}
		return []any{render(in, false), in.neededKeys(), in.adminData(nil)}
	}}
	for _, name := range scenarioNames {
		walk.Scenarios = append(walk.Scenarios, scenario(t, name))
	}
	// The same buckets, reached as a ServiceAccount that the reconciler creates.
	for name, block := range map[string]string{"embedded-gcs": "gcs", "embedded-azure": "azureBlob"} {
		objects := scenario(t, name)
		for _, obj := range objects {
			unstructured.RemoveNestedField(obj.Object, "spec", block, "auth")
			unstructured.RemoveNestedField(obj.Object, "spec", "serviceAccount")
		}
		walk.Scenarios = append(walk.Scenarios, objects)
	}
	walk.Run(t)
}
