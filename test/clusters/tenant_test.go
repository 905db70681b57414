package clusters_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// In these documents $NS is the test's namespace, which also names its cluster-scoped objects.
const (
	platformConfig = `
apiVersion: core.camunda.io/v1
kind: CamundaPlatformConfig
metadata: {name: $NS}
spec: {}
`
	storageConfig = `
apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata: {name: search}
spec:
  type: elasticsearch
  elasticsearch: {endpoint: "http://search:9200", credentialsSecretRef: {name: search-user}}
`
	storageSecret = `
apiVersion: v1
kind: Secret
metadata: {name: search-user}
stringData: {username: camunda, password: first}
`
)

// tenant is one test's namespace, which enforces the restricted Pod Security level, and its cluster.
type tenant struct {
	t         *testing.T
	namespace string
	cluster   *core.CamundaCluster
}

func emptyTenant(t *testing.T) *tenant {
	t.Helper()
	n := &tenant{t: t, namespace: plane.Namespace(t, map[string]string{"pod-security.kubernetes.io/enforce": "restricted"})}
	n.cluster = &core.CamundaCluster{ObjectMeta: n.named("orders")}
	return n
}

// newTenant has everything that a cluster needs.
func newTenant(t *testing.T) *tenant {
	t.Helper()
	n := emptyTenant(t)
	n.apply(platformConfig, storageConfig, storageSecret)
	return n
}

func (n *tenant) named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: n.namespace, Name: name}
}

func (n *tenant) expand(text string) string { return strings.ReplaceAll(text, "$NS", n.namespace) }

func (n *tenant) apply(documents ...string) {
	n.t.Helper()
	plane.Apply(n.t, n.namespace, n.expand(strings.Join(documents, "\n---\n")))
}

// create makes the cluster, with the given fields laid over a minimal spec.
func (n *tenant) create(spec string) {
	n.t.Helper()
	n.cluster = &core.CamundaCluster{
		ObjectMeta: n.named(n.cluster.Name),
		Spec:       core.ClusterSpec{PlatformConfigRef: core.Ref(n.namespace), StorageRef: "search", Version: "8.9.5"},
	}
	require.NoError(n.t, yaml.UnmarshalStrict([]byte(n.expand(spec)), &n.cluster.Spec))
	require.NoError(n.t, plane.Client.Create(n.t.Context(), n.cluster))
}

func (n *tenant) mergePatch(text string) client.Patch {
	n.t.Helper()
	patch, err := yaml.YAMLToJSON([]byte(n.expand(text)))
	require.NoError(n.t, err)
	return client.RawPatch(types.MergePatchType, patch)
}

func (n *tenant) patch(obj client.Object, patch string) {
	n.t.Helper()
	require.NoError(n.t, plane.Client.Patch(n.t.Context(), obj, n.mergePatch(patch)))
}

func (n *tenant) change(patch string) {
	n.t.Helper()
	n.patch(n.cluster, patch)
}

func (n *tenant) remove(obj client.Object) {
	n.t.Helper()
	require.NoError(n.t, plane.Client.Delete(n.t.Context(), obj))
}

// await waits until a condition has the reason for the current generation, and its message holds every part.
func (n *tenant) await(conditionType, reason string, parts ...string) metav1.Condition {
	n.t.Helper()
	var found metav1.Condition
	testcluster.Eventually(n.t, func(c *assert.CollectT) {
		current := &core.CamundaCluster{}
		require.NoError(c, plane.Client.Get(n.t.Context(), client.ObjectKeyFromObject(n.cluster), current))
		condition := meta.FindStatusCondition(current.Status.Conditions, conditionType)
		require.NotNil(c, condition)
		require.Equal(c, current.Generation, current.Status.ObservedGeneration)
		require.Equal(c, reason, condition.Reason, condition.Message)
		for _, part := range parts {
			require.Contains(c, condition.Message, n.expand(part))
		}
		n.cluster, found = current, *condition
	})
	return found
}

func (n *tenant) awaitHealthy() {
	n.t.Helper()
	require.Equal(n.t, metav1.ConditionTrue, n.await("Ready", "Healthy").Status)
}

func (n *tenant) brokers() *appsv1.StatefulSet {
	n.t.Helper()
	return read(n, &appsv1.StatefulSet{ObjectMeta: n.named("orders-zeebe")})
}

func (n *tenant) secret(name string) *corev1.Secret {
	n.t.Helper()
	return read(n, &corev1.Secret{ObjectMeta: n.named(name)})
}

func read[T client.Object](n *tenant, obj T) T {
	n.t.Helper()
	require.NoError(n.t, plane.Client.Get(n.t.Context(), client.ObjectKeyFromObject(obj), obj))
	return obj
}

// awaitPods waits until the namespace has exactly one pod for each of the components.
func (n *tenant) awaitPods(components ...string) []corev1.Pod {
	n.t.Helper()
	var pods corev1.PodList
	testcluster.Eventually(n.t, func(c *assert.CollectT) {
		require.NoError(c, plane.Client.List(n.t.Context(), &pods, client.InNamespace(n.namespace)))
		var found []string
		for _, pod := range pods.Items {
			found = append(found, pod.Labels["camunda.io/component"])
		}
		assert.ElementsMatch(c, components, found)
	})
	return pods.Items
}

func (n *tenant) awaitReplaced(old corev1.Pod) {
	n.t.Helper()
	testcluster.Eventually(n.t, func(c *assert.CollectT) {
		var current corev1.Pod
		require.NoError(c, client.IgnoreNotFound(plane.Client.Get(n.t.Context(), client.ObjectKeyFromObject(&old), &current)))
		assert.NotEqual(c, old.UID, current.UID, old.Name)
	})
}
