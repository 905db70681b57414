package reconcile_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

// family returns the site's claims, and all that the reconcilers have made of them.
func (s site) family(t require.TestingT) []unstructured.Unstructured {
	var objects []unstructured.Unstructured
	for _, kind := range []client.Object{
		&fleet.CamundaClusterClaim{}, &plugins.PluginRequest{}, &core.CamundaCluster{}, &core.ElasticsearchCluster{}, &corev1.ConfigMap{},
	} {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(s.untyped(kind).GroupVersionKind())
		require.NoError(t, cluster.Client.List(s.Context(), &list, client.InNamespace(s.id)))
		objects = append(objects, list.Items...)
	}
	return slices.DeleteFunc(objects, func(obj unstructured.Unstructured) bool { return obj.GetName() == "kube-root-ca.crt" })
}

// incidental matches times, UIDs, and the hashes of UIDs and of the namespace's name.
var incidental = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]+Z|\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b[0-9a-f]{12}\b|fleetgate.io/applied: .*`)

// state is the site's family as text that is the same for each site with the same history.
func (s site) state(t require.TestingT) string {
	objects := s.family(t)
	for i := range objects {
		objects[i].SetManagedFields(nil)
		objects[i].SetResourceVersion("")
	}
	text, err := yaml.Marshal(objects)
	require.NoError(t, err)
	return incidental.ReplaceAllString(strings.ReplaceAll(string(text), s.id, "$"), "*")
}

func (s site) awaitState(claim *fleet.CamundaClusterClaim, want string) {
	s.Helper()
	s.awaitCondition(claim, "Ready", clusterCreated)
	testcluster.Eventually(s, func(c *assert.CollectT) { assert.Equal(c, want, s.state(c)) })
}

// applyShuffled creates the objects in a random order. Those whose namespace is still missing follow it, as in a second run of kubectl.
func (s site) applyShuffled(random *rand.Rand, objects []*unstructured.Unstructured) {
	s.Helper()
	random.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
	for ; len(objects) > 0; objects = objects[1:] {
		obj := objects[0]
		err := cluster.Client.Create(s.Context(), obj)
		if apierrors.IsNotFound(err) && slices.ContainsFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == "Namespace" }) {
			objects = slices.Insert(objects, 1+slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == "Namespace" }), obj)
			continue
		}
		require.NoError(s, err)
		if obj.GetKind() == "CamundaClusterClaim" && random.IntN(2) == 0 {
			s.awaitConditionLike(&fleet.CamundaClusterClaim{ObjectMeta: s.meta(obj.GetName())}, "Ready", "^False")
		}
	}
}

func TestEveryOrderOfTheExampleEndsInTheSameState(t *testing.T) {
	t.Parallel()
	first := emptySite(t)
	first.awaitCondition(first.applyExample(), "Ready", clusterCreated)
	want := first.state(t)
	require.Contains(t, want, "storageRef: my-storage-config")

	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := emptySite(t)
			s.applyShuffled(rand.New(rand.NewPCG(seed, 0)), s.example())
			s.awaitState(&fleet.CamundaClusterClaim{ObjectMeta: s.meta("my-cluster")}, want)
		})
	}
}

// crashing runs act, and then kills and restarts the operator after every few writes until done holds.
func crashing(t *testing.T, random *rand.Rand, act func(), done func(require.TestingT) bool) (crashes int) {
	t.Helper()
	defer operator.limit(-1)
	died := operator.limit(1 + random.IntN(8))
	act()
	for ; ; crashes++ {
		finished := false
		testcluster.Eventually(t, func(c *assert.CollectT) {
			select {
			case <-died:
			default:
				finished = done(c)
				assert.True(c, finished, "the operator is neither dead nor done")
			}
		})
		if finished {
			return crashes
		}
		operator.whileStopped(func() { died = operator.limit(1 + random.IntN(8)) })
	}
}

// orderable selects options of all three sorts: one that waits for inputs and creates storage, an existing object, and a plugin's.
func (s site) orderable() []fleet.Selection {
	s.Helper()
	s.apply("{apiVersion: core.camunda.io/v1, kind: ObjectStorageConfig, metadata: {name: bucket}, spec: {type: S3, s3: {bucketName: backups, region: eu-west-1}}}")
	return []fleet.Selection{
		s.newElasticsearch(), s.pick("backup-storage", "existing-object-storage", "{name: bucket}"), {Section: "cloud-identity", Registration: "aws-pod-identity"},
	}
}

// orderMuch claims those options. environment holds more fields of the Environment.
func (s site) orderMuch(environment string) *fleet.CamundaClusterClaim {
	s.Helper()
	selections := s.orderable()
	s.allow(environment, selections...)
	return s.claim("", selections...)
}

func TestCrashesChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	calm, deleted, orphaned := newSite(t), newSite(t), newSite(t)
	calm.awaitCondition(calm.orderMuch(""), "Ready", clusterCreated)
	want := calm.state(t)

	var toDelete, toOrphan *fleet.CamundaClusterClaim
	crashes := crashing(t, random,
		func() { toDelete, toOrphan = deleted.orderMuch(""), orphaned.orderMuch("") },
		func(t require.TestingT) bool { return deleted.state(t) == want && orphaned.state(t) == want })
	assert.Greater(t, crashes, 2)

	storage, template := orphaned.elasticsearch(), &corev1.ConfigMap{ObjectMeta: orphaned.meta("my-cluster-cloud-identity")}
	crashes = crashing(t, random,
		func() {
			deleted.delete(toDelete)
			orphaned.patch(toOrphan, "{spec: {deletionPolicy: Orphan}}")
			orphaned.delete(toOrphan, foreground)
		},
		func(t require.TestingT) bool { return len(deleted.family(t)) == 0 && len(orphaned.family(t)) <= 2 })
	assert.Greater(t, crashes, 1)
	orphaned.alive(storage, template)
	assert.Empty(t, storage.OwnerReferences)
	assert.Empty(t, template.OwnerReferences)
}

func TestSettledObjectsCauseNoWriteAndNoEvent(t *testing.T) {
	s := newSite(t)
	claim := s.orderMuch("")
	s.setReady(s.cluster(), "True", "Healthy", "ok")
	s.awaitConditionLike(claim, "Ready", "^True")
	option := s.option("a", "access", "")
	s.awaitCondition(s.registration("$-a"), "Accepted", allChecksPassed)
	s.awaitConditionLike(s.claimNamed("refused", "", option), "Ready", "^False NotAllowed")
	s.awaitConditionLike(s.claimNamed("waiting", "", s.pick("secondary-storage", "elasticsearch", "{preset: $}")), "RequestsReady", `^False OperationPending: .*\(Blocked`)
	s.awaitCondition(s.environment(), "Ready", allChecksPassed)
	s.awaitCanceled(s.reserve("late", 0))

	// A new manager reconciles every object, and remembers nothing.
	examplePlugin.whileStopped(examplePlugin.forget)
	operator.whileStopped(operator.forget)
	s.awaitReconciled(examplePlugin, "plugin-aws-pod-identity $/my-cluster-cloud-identity", "plugin-health-aws-pod-identity")
	s.awaitReconciled(operator, "camundaclusterclaim $/my-cluster", "camundaclusterclaim $/refused", "camundaclusterclaim $/waiting",
		"plugin-elasticsearch $/my-cluster", "plugin-elasticsearch $/waiting", "plugin-existing-object-storage $/", "plugin-health-elasticsearch",
		"environment /$", "pluginregistration /$-a", "pluginregistration /elasticsearch", "celldstoragereservation /$-late")

	assert.Empty(t, operator.writesTo(s.id))
	assert.Empty(t, operator.writesTo("/pluginregistrations/"))
	assert.Empty(t, examplePlugin.writesTo(s.id))
	var events eventsv1.EventList
	require.NoError(t, cluster.Client.List(t.Context(), &events, client.InNamespace(s.id)))
	assert.Empty(t, events.Items)
}
