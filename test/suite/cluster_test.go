// Package suite_test runs the case runner against a real API server.
package suite_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const widgets = "../../cel/suite/testdata/widgets"

func TestCluster(t *testing.T) {
	cluster := testcluster.Start(t, testcluster.Options{CRDs: []*apiextensionsv1.CustomResourceDefinition{}})
	definitions, err := os.ReadFile(filepath.Join(widgets, "definitions.yaml"))
	require.NoError(t, err)
	cluster.Apply(t, "", string(definitions))

	open := func(t *testing.T) *suite.Cluster {
		target, err := suite.NewCluster(cluster.Config)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, target.Close(t.Context())) })
		return target
	}
	stored := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "WidgetList"}}
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.NoError(c, cluster.Client.List(t.Context(), stored)) })

	for _, round := range []string{"first run", "second run in the same namespaces"} {
		t.Run(round, func(t *testing.T) {
			files, err := suite.Load(widgets)
			require.NoError(t, err)
			target := open(t)
			for _, file := range files {
				for _, c := range file.Cases {
					assert.NoError(t, c.Run(t.Context(), target), c.Name)
				}
			}
		})
	}

	t.Run("nothing is left behind", func(t *testing.T) {
		require.NoError(t, cluster.Client.List(t.Context(), stored))
		assert.Empty(t, stored.Items)
		var roles rbacv1.ClusterRoleList
		require.NoError(t, cluster.Client.List(t.Context(), &roles))
		for _, role := range roles.Items {
			assert.NotContains(t, role.Name, "fleetgate-test")
		}
		var shop corev1.Namespace
		require.NoError(t, cluster.Client.Get(t.Context(), client.ObjectKey{Name: "shop"}, &shop))
		assert.NotContains(t, shop.Labels, "plain")
	})

	t.Run("what was there before is left alone", func(t *testing.T) {
		theirs := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "theirs", Namespace: "default"}}
		require.NoError(t, cluster.Client.Create(t.Context(), theirs))
		path := filepath.Join(t.TempDir(), "cases.yaml")
		require.NoError(t, os.WriteFile(path, []byte(`
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: mine}}
anchors: [&theirs {apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}}]
cases:
  - {name: create, object: *theirs, create: {}}
  - {name: update, object: *theirs, update: {data: {a: b}}}
  - {name: delete, object: *theirs, delete: {}}
  - {name: given, given: [*theirs], create: {}}
  - {name: namespace, given: [{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {a: b}}}], create: {}}
`), 0o600))
		files, err := suite.Load(path)
		require.NoError(t, err)
		t.Run("cases", func(t *testing.T) {
			target := open(t)
			target.Patience = 0
			for _, c := range files[0].Cases {
				assert.ErrorContains(t, c.Run(t.Context(), target), "the test runner did not create it", c.Name)
			}
		})
		after := &corev1.ConfigMap{}
		require.NoError(t, cluster.Client.Get(t.Context(), client.ObjectKeyFromObject(theirs), after))
		assert.Equal(t, theirs.ResourceVersion, after.ResourceVersion)
	})
}
