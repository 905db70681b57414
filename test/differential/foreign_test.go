package differential_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/check"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/test/testcluster"
	"github.com/fleetgate/fleetgate/test/upstream"
)

func TestCertManagerAndGatewayAPI(t *testing.T) {
	t.Parallel()
	gateway, certManager := upstream.Dir(t, upstream.GatewayAPI), upstream.Dir(t, upstream.CertManager)
	definitions := load(t, filepath.Join(gateway, "config/crd/standard"), filepath.Join(certManager, "deploy/crds"))
	definitions = slices.DeleteFunc(definitions, func(o *unstructured.Unstructured) bool { return o.GetKind() != "CustomResourceDefinition" })
	var config engine.Config
	for _, definition := range definitions {
		_, err := config.Add(definition)
		require.NoError(t, err)
	}
	offline, err := check.NewEngine(check.Options{CRDs: definitions})
	require.NoError(t, err)
	examples := load(t, filepath.Join(gateway, "examples/standard"), filepath.Join(gateway, "hack/invalid-examples/standard"), "testdata/cert-manager.yaml")
	cluster := testcluster.Start(t, testcluster.Options{CRDs: config.CRDs})

	t.Run("CRDs themselves", func(t *testing.T) { compareCRDs(t, cluster) })
	compare(t, offline, serverOf(t, cluster), len(definitions), func(target suite.Target) {
		for _, example := range examples {
			if resource, err := offline.Resource(example.GroupVersionKind()); err == nil && resource.Group != "" && resource.Group != "apps" {
				writeInTurn(t, target, example, resource)
			}
		}
	})
}

func load(t *testing.T, paths ...string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := manifest.Load(paths, nil)
	require.NoError(t, err)
	return objects
}

// writeInTurn creates an example, updates it and writes its status, for as long as that is admitted.
func writeInTurn(t *testing.T, target suite.Target, example *unstructured.Unstructured, resource engine.Resource) {
	t.Helper()
	session, err := target.Open(t.Context(), suite.Fixture{})
	require.NoError(t, err)
	defer func() { require.NoError(t, session.Close(t.Context())) }()
	writes := []suite.Write{{Verb: suite.Create}, {Verb: suite.Update}}
	if resource.HasStatus {
		writes = append(writes, suite.Write{Verb: suite.Update, Subresource: "status"})
	}
	object := example.DeepCopy()
	if object.SetNamespace(""); resource.Namespaced {
		object.SetNamespace("default")
	}
	for _, write := range writes {
		write.Object = object
		outcome, err := session.Write(t.Context(), write)
		if object = outcome.Stored; err != nil || object == nil {
			require.NoError(t, err)
			return
		}
	}
}
