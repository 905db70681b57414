package differential_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const crdWithRule = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Thing, plural: things}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations: [{rule: %q}]
          properties:
            few: {type: array, maxItems: 100, items: {type: string, maxLength: 10}}
            many: {type: array, items: {type: string}}
`

func compareCRDs(t *testing.T, cluster *testcluster.Cluster) {
	offline, err := engine.New(engine.Config{})
	require.NoError(t, err)
	for rule, valid := range map[string]bool{
		"self.few.all(a, a != self.metadata.name)":                          true,
		"self.few.all(a, a.reverse != '')":                                  false,
		"self.many.all(a, self.many.all(b, a != b))":                        false,
		"self.few.all(a, self.metadata.name.matches('^[a-z]+(-[a-z]+)*$'))": false,
		"self.few.sort() == self.few":                                       false,
		"self.few.all(a, a != 'sort(')":                                     true,
	} {
		crd := testcluster.Objects(t, fmt.Sprintf(crdWithRule, rule))[0]
		result, err := offline.Admit(t.Context(), engine.Request{Operation: engine.Create, Object: crd})
		require.NoError(t, err)
		assert.Equal(t, valid, result.Admitted, "offline, %s: %v", rule, result.Causes)
		err = cluster.Client.Create(t.Context(), crd, client.DryRunAll)
		assert.Equal(t, valid, err == nil, "on the server, %s: %v", rule, err)
	}
}
