package testcluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

func TestUsersHaveOnlyTheirPermissions(t *testing.T) {
	cluster := testcluster.Start(t, testcluster.Options{ControllerManager: true})
	own, other := cluster.Namespace(t, nil), cluster.Namespace(t, nil)
	cluster.Apply(t, own, "# note\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
	user := cluster.UserWith(t, testcluster.Permission{
		Namespace: own,
		Rule:      rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"list"}},
	})

	var list corev1.ConfigMapList
	require.NoError(t, user.List(t.Context(), &list, client.InNamespace(own)))
	assert.Len(t, list.Items, 1)
	assert.True(t, apierrors.IsForbidden(user.List(t.Context(), &list, client.InNamespace(other))))
}
