// Package suite_test runs the case runner against a real API server.
package suite_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/ruleset"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const (
	widgets  = "../../cel/suite/testdata/widgets"
	patience = time.Minute
)

func TestCluster(t *testing.T) {
	t.Parallel()
	cluster := testcluster.Start(t, testcluster.Options{CRDs: []*apiextensionsv1.CustomResourceDefinition{}})
	definitions, err := ruleset.Definitions([]string{widgets + "/definitions.yaml"}, nil)
	require.NoError(t, err)
	installer, err := suite.NewCluster(cluster.Config)
	require.NoError(t, err)
	installer.Patience = patience
	found, err := installer.Install(t.Context(), definitions)
	require.NoError(t, err)
	require.Empty(t, found)

	open := func(t *testing.T) *suite.Cluster {
		target, err := suite.NewCluster(cluster.Config)
		require.NoError(t, err)
		target.Patience = patience
		t.Cleanup(func() { assert.NoError(t, target.Close(t.Context())) })
		return target
	}
	stored := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "WidgetList"}}

	for _, round := range []string{"first run", "second run in the same namespaces"} {
		t.Run(round, func(t *testing.T) {
			files, err := suite.Load(widgets)
			require.NoError(t, err)
			target := open(t)
			found, err := target.Install(t.Context(), definitions)
			require.NoError(t, err)
			assert.Len(t, found, len(definitions))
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

	t.Run("what was installed is removed", func(t *testing.T) {
		require.NoError(t, installer.Close(t.Context()))
		var left apiextensionsv1.CustomResourceDefinitionList
		require.NoError(t, cluster.Client.List(t.Context(), &left))
		assert.Empty(t, left.Items)
	})
}
