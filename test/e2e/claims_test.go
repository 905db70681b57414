package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const allowedPreset, forbiddenPreset = "small", "huge"

func (s *site) applyPlatform(t *testing.T) {
	t.Helper()
	platform, err := os.ReadFile("testdata/platform.yaml")
	require.NoError(t, err)
	s.Apply(t, "", string(platform))
}

func (s *site) awaitBuiltins(t *testing.T) {
	t.Helper()
	testcluster.Eventually(t, func(c *assert.CollectT) {
		var registrations plugins.PluginRegistrationList
		require.NoError(c, s.Client.List(t.Context(), &registrations))
		assert.Len(c, registrations.Items, 6)
	})
}

// tenantNamespace returns a namespace in the Environment, with secondary storage of its own.
func (s *site) tenantNamespace(t *testing.T) string {
	t.Helper()
	ns := s.Namespace(t, map[string]string{"fleet.camunda.io/environment": "production"})
	s.Apply(t, ns, fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {name: search}
stringData: {username: camunda, password: secret}
---
apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata: {name: search}
spec:
  type: elasticsearch
  elasticsearch:
    endpoint: http://search.%s.svc:9200
    credentialsSecretRef: {name: search, usernameKey: username, passwordKey: password}
`, ns))
	return ns
}

func newClaim(t *testing.T, ns, preset string) *unstructured.Unstructured {
	t.Helper()
	return testcluster.Objects(t, fmt.Sprintf(`
apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata: {name: orders, namespace: %s}
spec:
  presetRef: %s
  plugins:
    - {section: secondary-storage, registration: existing-secondary-storage, parameters: {name: search}}
`, ns, preset))[0]
}

func ordersIn(ns string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: ns, Name: "orders"} }

// tenant returns a client of someone who has Kubernetes' own role "edit" in the namespace.
func (s *site) tenant(t *testing.T, ns string) client.Client {
	t.Helper()
	user := s.UserWith(t)
	require.NoError(t, s.Client.Create(t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "tenant"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "edit"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user.User}},
	}))
	testcluster.Eventually(t, func(c *assert.CollectT) {
		assert.NoError(c, user.Create(t.Context(), newClaim(t, ns, allowedPreset), client.DryRunAll))
	})
	return user
}

// liveAClaim takes a tenant's claim from refused to ready to gone.
func (s *site) liveAClaim(t *testing.T) {
	ns := s.tenantNamespace(t)
	tenant := s.tenant(t, ns)

	err := tenant.Create(t.Context(), newClaim(t, ns, forbiddenPreset))
	require.True(t, apierrors.IsInvalid(err), "%v", err)
	require.ErrorContains(t, err, "NotAllowed")
	err = tenant.Create(t.Context(), &core.CamundaCluster{ObjectMeta: ordersIn(ns)})
	require.True(t, apierrors.IsForbidden(err), "a tenant must not get round the Environment: %v", err)

	require.NoError(t, tenant.Create(t.Context(), newClaim(t, ns, allowedPreset)))
	claim := &fleet.CamundaClusterClaim{ObjectMeta: ordersIn(ns)}
	s.Await(t, claim, func(c *assert.CollectT) {
		s.reportWorkloadsHealthy(c, t, ns)
		assert.True(c, meta.IsStatusConditionTrue(claim.Status.Conditions, "Ready"), "%v", claim.Status.Conditions)
	})
	require.NoError(t, tenant.Get(t.Context(), client.ObjectKeyFromObject(claim), &core.CamundaCluster{}))

	require.NoError(t, tenant.Delete(t.Context(), claim))
	s.AwaitGone(t, claim)
	s.AwaitGone(t, &core.CamundaCluster{ObjectMeta: ordersIn(ns)})
	s.AwaitGone(t, &plugins.PluginRequest{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "orders-secondary-storage"}})
}

// reportWorkloadsHealthy writes what the workload controllers would, if pods ran here.
func (s *site) reportWorkloadsHealthy(c *assert.CollectT, t *testing.T, ns string) {
	var statefulSets appsv1.StatefulSetList
	require.NoError(c, s.Client.List(t.Context(), &statefulSets, client.InNamespace(ns)))
	for _, set := range statefulSets.Items {
		n := *set.Spec.Replicas
		set.Status = appsv1.StatefulSetStatus{ObservedGeneration: set.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n}
		require.NoError(c, s.Client.Status().Update(t.Context(), &set))
	}
	var deployments appsv1.DeploymentList
	require.NoError(c, s.Client.List(t.Context(), &deployments, client.InNamespace(ns)))
	for _, deployment := range deployments.Items {
		n := *deployment.Spec.Replicas
		deployment.Status = appsv1.DeploymentStatus{ObservedGeneration: deployment.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n}
		require.NoError(c, s.Client.Status().Update(t.Context(), &deployment))
	}
}

// claimACluster creates a claim in a new namespace, which it returns.
func (s *site) claimACluster(t *testing.T) string {
	t.Helper()
	ns := s.tenantNamespace(t)
	require.NoError(t, s.Client.Create(t.Context(), newClaim(t, ns, allowedPreset)))
	return ns
}

// children waits until the claim in ns has exactly one request, cluster and StatefulSet, and returns their UIDs.
func (s *site) children(t *testing.T, ns string) (uids []string) {
	t.Helper()
	testcluster.Eventually(t, func(c *assert.CollectT) {
		uids = nil
		for _, list := range []client.ObjectList{&plugins.PluginRequestList{}, &core.CamundaClusterList{}, &appsv1.StatefulSetList{}} {
			require.NoError(c, s.Client.List(t.Context(), list, client.InNamespace(ns)))
			items, err := meta.ExtractList(list)
			require.NoError(c, err)
			require.Len(c, items, 1, "%T", list)
			uids = append(uids, string(items[0].(client.Object).GetUID()))
		}
	})
	return uids
}
