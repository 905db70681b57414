package workloads_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// applying is a Writer whose requests are recorded, with an owner and an object to apply.
type applying struct {
	space

	writer   owned.Writer
	requests *requestLog
	owner    *corev1.Secret
}

func newApplying(t *testing.T) applying {
	t.Helper()
	a := applying{space: newSpace(t), requests: &requestLog{}}
	c, err := client.New(a.requests.observe(cluster.Config), client.Options{Scheme: cluster.Scheme})
	require.NoError(t, err)
	a.writer, a.owner = owned.Writer{Client: c}, a.secret("owner")
	return a
}

// deployment is paused, so that no controller writes to it but for its status.
func (a applying) deployment() *appsv1.Deployment {
	pods := owned.Selector("example.com/owner", "owner", "web")
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: a.name, Name: "web", Labels: owned.Labels("example.com/owner", "owner", "web")},
		Spec: appsv1.DeploymentSpec{
			Paused: true, Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: pods},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pods}, Spec: corev1.PodSpec{
				NodeSelector: map[string]string{"disk": "ssd", "zone": "a"},
				Volumes:      []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
				Containers: []corev1.Container{{
					Name: "web", Image: "web:1", Args: []string{"a"},
					Env: []corev1.EnvVar{{Name: "A", Value: "1"}}, Ports: []corev1.ContainerPort{{ContainerPort: 80}},
				}},
			}},
		},
	}
}

// write applies obj, and returns how many requests that took.
func (a applying) write(obj client.Object) int {
	a.t.Helper()
	before := len(a.requests.writesIn(a.name))
	require.NoError(a.t, a.writer.Apply(a.t.Context(), a.owner, obj))
	return len(a.requests.writesIn(a.name)) - before
}

func (a applying) editByHand(jsonPatch string) {
	a.t.Helper()
	require.NoError(a.t, cluster.Client.Patch(a.t.Context(), a.deployment(), client.RawPatch(types.JSONPatchType, []byte(jsonPatch))))
}

func TestApplyOwnsOnlyWhatItSets(t *testing.T) {
	t.Parallel()
	a := newApplying(t)
	stored := a.deployment()
	require.Equal(t, 1, a.write(stored))

	fields, err := stored.ManagedFields[0].FieldsV1.MarshalJSON()
	require.NoError(t, err)
	assert.Contains(t, string(fields), "f:emptyDir")
	assert.Contains(t, string(fields), "f:replicas")
	assert.NotRegexp(t, "f:strategy|f:resources|f:creationTimestamp|f:status", string(fields))
	assert.Zero(t, a.write(a.deployment()))

	a.editByHand(`[{"op": "add", "path": "/spec/minReadySeconds", "value": 7},
		{"op": "add", "path": "/spec/template/spec/containers/0/env/0", "value": {"name": "MINE", "value": "x"}}]`)
	assert.Zero(t, a.write(a.deployment()), "another writer's fields are no drift")

	fewer := a.deployment()
	fewer.Spec.Template.Spec.Containers[0].Env = nil
	delete(fewer.Spec.Template.Spec.NodeSelector, "zone")
	assert.Equal(t, 1, a.write(fewer))
	assert.Equal(t, []corev1.EnvVar{{Name: "MINE", Value: "x"}}, fewer.Spec.Template.Spec.Containers[0].Env)
	assert.Equal(t, map[string]string{"disk": "ssd"}, fewer.Spec.Template.Spec.NodeSelector)
	assert.EqualValues(t, 7, fewer.Spec.MinReadySeconds)
}

func TestApplyUndoesDrift(t *testing.T) {
	t.Parallel()
	a := newApplying(t)
	want := a.deployment()
	a.write(want)
	for _, edit := range []string{
		`{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "web:2"}`,
		`{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "b"}`,
		`{"op": "add", "path": "/spec/template/spec/nodeSelector/gpu", "value": "yes"}`,
		`{"op": "remove", "path": "/spec/template/spec/containers/0/env"}`,
		`{"op": "remove", "path": "/metadata/labels"}`,
		`{"op": "remove", "path": "/metadata/ownerReferences"}`,
	} {
		a.editByHand("[" + edit + "]")
		got := a.deployment()
		assert.Equal(t, 1, a.write(got), edit)
		assert.Equal(t, want.Spec, got.Spec, edit)
		assert.Equal(t, want.Labels, got.Labels, edit)
		assert.Equal(t, want.OwnerReferences, got.OwnerReferences, edit)
		assert.Zero(t, a.write(a.deployment()), edit)
	}
}

func TestApplyLeavesAnothersObjectAlone(t *testing.T) {
	t.Parallel()
	a := newApplying(t)
	a.write(a.deployment())
	rival := a.secret("rival")

	var foreign *owned.ForeignError
	require.ErrorAs(t, a.writer.Apply(t.Context(), rival, a.deployment()), &foreign)
	require.EqualError(t, foreign, "Deployment web is controlled by Secret owner")
	existed, err := a.writer.Delete(t.Context(), rival, a.deployment())
	require.NoError(t, err)
	assert.False(t, existed)

	a.editByHand(`[{"op": "remove", "path": "/metadata/labels"}, {"op": "remove", "path": "/metadata/ownerReferences"}]`)
	require.ErrorAs(t, a.writer.Apply(t.Context(), a.owner, a.deployment()), &foreign)
	assert.Nil(t, foreign.Controller)
	assert.Len(t, a.requests.writesIn(a.name), 1)
}

func TestApplyAdoptsByTheOwnerLabel(t *testing.T) {
	t.Parallel()
	a := newApplying(t)
	restored, strangers := a.secret("restored"), a.secret("strangers")
	a.patch(restored, "metadata: {labels: {example.com/owner: owner}}")
	a.patch(strangers, "metadata: {labels: {camunda.io/component: web, app.kubernetes.io/managed-by: camunda-operator}}")
	labelled := func(name string) *corev1.Secret {
		secret := a.secretRef(name)
		secret.Labels = owned.Labels("example.com/owner", "owner", "web")
		return secret
	}

	adopted := labelled("restored")
	a.write(adopted)
	assert.True(t, metav1.IsControlledBy(adopted, a.owner))
	var foreign *owned.ForeignError
	require.ErrorAs(t, a.writer.Apply(t.Context(), a.owner, labelled("strangers")), &foreign)
}

func TestFinalizersTouchOnlyMetadata(t *testing.T) {
	t.Parallel()
	a := newApplying(t)
	// Go would encode this quantity as 1Gi.
	const spec = "{server: {storageSize: 1024Mi}}"
	stored := a.core("DatabaseServerPreset", a.name, spec)
	preset := &core.DatabaseServerPreset{ObjectMeta: metav1.ObjectMeta{Name: a.name}}
	a.await(preset)

	require.NoError(t, owned.AddFinalizer(t.Context(), cluster.Client, preset, "example.com/keep"))
	a.field(stored, "metadata.finalizers", "[example.com/keep]")
	require.NoError(t, owned.RemoveFinalizer(t.Context(), cluster.Client, preset, "example.com/keep"))
	a.field(stored, "metadata.finalizers", "null")
	a.field(stored, "spec", spec)
	assert.EqualValues(t, 1, stored.GetGeneration())
}
