package testcluster

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Objects parses YAML documents.
func Objects(t testing.TB, documents string) []*unstructured.Unstructured {
	t.Helper()
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(documents))
	for {
		var obj *unstructured.Unstructured
		err := decoder.Decode(&obj)
		if errors.Is(err, io.EOF) {
			return objects
		}
		require.NoError(t, err)
		if obj != nil {
			objects = append(objects, obj)
		}
	}
}

// Apply applies YAML documents as an admin, on the server side, and returns what was stored.
// A namespaced object that names no namespace goes into the given one.
func (c *Cluster) Apply(t testing.TB, namespace, documents string) []*unstructured.Unstructured {
	t.Helper()
	objects := Objects(t, documents)
	for _, obj := range objects {
		namespaced, err := c.Client.IsObjectNamespaced(obj)
		require.NoError(t, err)
		if namespaced && obj.GetNamespace() == "" {
			obj.SetNamespace(namespace)
		}
		err = c.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner("test"), client.ForceOwnership)
		require.NoError(t, err, "apply %s %s", obj.GetKind(), obj.GetName())
	}
	return objects
}
