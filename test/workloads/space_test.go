package workloads_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// space is one test's namespace. Its name also serves for the test's cluster-scoped objects.
type space struct {
	t       *testing.T
	cluster *testcluster.Cluster
	name    string
}

func newSpace(t *testing.T) space {
	t.Helper()
	return space{t: t, cluster: cluster, name: cluster.Namespace(t, nil)}
}

func (s space) core(kind, name, spec string) *unstructured.Unstructured {
	s.t.Helper()
	return s.apply("core.camunda.io/v1", kind, name, spec)
}

// apply applies an object. In spec, which is YAML, $NS stands for the namespace.
func (s space) apply(apiVersion, kind, name, spec string) *unstructured.Unstructured {
	s.t.Helper()
	manifest := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %q}\nspec: %s", apiVersion, kind, name, spec)
	return s.cluster.Apply(s.t, s.name, strings.ReplaceAll(manifest, "$NS", s.name))[0]
}

// ref names an object of core.camunda.io that a reconciler writes.
func (s space) ref(kind, name string) *unstructured.Unstructured {
	return untyped("core.camunda.io/v1", kind, s.name, name)
}

// secret creates or replaces a Secret from pairs of key and value.
func (s space) secret(name string, pairs ...string) *corev1.Secret {
	s.t.Helper()
	secret := s.secretRef(name)
	exists := s.cluster.Client.Get(s.t.Context(), client.ObjectKeyFromObject(secret), secret) == nil
	secret.Data = map[string][]byte{}
	for i := 0; i < len(pairs); i += 2 {
		secret.Data[pairs[i]] = []byte(pairs[i+1])
	}
	if exists {
		require.NoError(s.t, s.cluster.Client.Update(s.t.Context(), secret))
	} else {
		require.NoError(s.t, s.cluster.Client.Create(s.t.Context(), secret))
	}
	return secret
}

func (s space) secretRef(name string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: name}}
}

// credentials waits for a Secret, and returns its user name and password.
func (s space) credentials(name string) (user, password string) {
	s.t.Helper()
	secret := s.secretRef(name)
	s.await(secret)
	return string(secret.Data["username"]), string(secret.Data["password"])
}

func (s space) await(obj client.Object) {
	s.t.Helper()
	s.cluster.Await(s.t, obj, func(*assert.CollectT) {})
}

func (s space) delete(obj client.Object) {
	s.t.Helper()
	require.NoError(s.t, s.cluster.Client.Delete(s.t.Context(), obj))
}

func (s space) exists(obj client.Object) bool {
	s.t.Helper()
	err := s.cluster.Client.Get(s.t.Context(), client.ObjectKeyFromObject(obj), obj)
	require.NoError(s.t, client.IgnoreNotFound(err))
	return err == nil
}

// patch applies a merge patch, given as YAML.
func (s space) patch(obj client.Object, patch string) {
	s.t.Helper()
	require.NoError(s.t, s.cluster.Client.Patch(s.t.Context(), obj, s.mergePatch(patch)))
}

// report waits for an object, and merges the status that its operator would write.
func (s space) report(obj client.Object, status string) {
	s.t.Helper()
	s.await(obj)
	require.NoError(s.t, s.cluster.Client.Status().Patch(s.t.Context(), obj, s.mergePatch("status: "+status)))
}

func (s space) mergePatch(patch string) client.Patch {
	encoded, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(s.t, err)
	return client.RawPatch(types.MergePatchType, encoded)
}

// poke has an object reconciled without changing what it asks for.
func (s space) poke(obj client.Object) {
	s.t.Helper()
	s.patch(obj, "metadata: {annotations: {example.com/poke: x"+rand.Text()+"}}")
}

// ready waits until Ready is as in want, such as "False/MissingSecret", and returns its message.
func (s space) ready(obj *unstructured.Unstructured, want string, messageParts ...string) string {
	s.t.Helper()
	return s.condition(obj, "Ready", want, messageParts...)
}

func (s space) condition(obj *unstructured.Unstructured, conditionType, want string, messageParts ...string) (message string) {
	s.t.Helper()
	s.cluster.Await(s.t, obj, func(c *assert.CollectT) {
		var decoded struct {
			Status core.CommonStatus `json:"status"`
		}
		require.NoError(c, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &decoded))
		got := meta.FindStatusCondition(decoded.Status.Conditions, conditionType)
		require.NotNil(c, got, "%s has no condition %s: %v", obj.GetKind(), conditionType, decoded.Status.Conditions)
		assert.Equal(c, obj.GetGeneration(), decoded.Status.ObservedGeneration)
		assert.Equal(c, obj.GetGeneration(), got.ObservedGeneration)
		assert.Equal(c, want, string(got.Status)+"/"+got.Reason, got.Message)
		for _, part := range messageParts {
			assert.Contains(c, got.Message, part)
		}
		message = got.Message
	})
	return message
}

// field waits until the value at a dotted path is the given YAML.
func (s space) field(obj *unstructured.Unstructured, path, want string) {
	s.t.Helper()
	s.cluster.Await(s.t, obj, func(c *assert.CollectT) {
		value, _, err := unstructured.NestedFieldNoCopy(obj.Object, strings.Split(path, ".")...)
		require.NoError(c, err)
		got, err := yaml.Marshal(value)
		require.NoError(c, err)
		assert.YAMLEq(c, strings.ReplaceAll(want, "$NS", s.name), string(got), path)
	})
}

// staysQuiet has obj reconciled, and fails if that writes anything in the
// namespace. ReadPath is something that each reconciliation reads live.
func (s space) staysQuiet(obj client.Object, readPath string) {
	s.t.Helper()
	// The start of one reconciliation shows that the one before it has ended.
	reconcileTwice := func() {
		for range 2 {
			before := traffic.reads(s.name, readPath)
			s.poke(obj)
			testcluster.Eventually(s.t, func(c *assert.CollectT) { assert.Greater(c, traffic.reads(s.name, readPath), before) })
		}
	}
	reconcileTwice()
	settled := traffic.writesIn(s.name)
	reconcileTwice()
	assert.Empty(s.t, traffic.writesIn(s.name)[len(settled):], "a settled %s caused writes", obj.GetName())
}
