package reconcile_test

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

// read replaces obj with what is stored. A plain Get would keep the fields that are no longer set.
func (s site) read(t require.TestingT, obj client.Object) {
	fresh, _ := reflect.TypeAssert[client.Object](reflect.New(reflect.TypeOf(obj).Elem()))
	fresh.GetObjectKind().SetGroupVersionKind(obj.GetObjectKind().GroupVersionKind())
	require.NoError(t, cluster.Client.Get(s.Context(), key(obj), fresh))
	reflect.ValueOf(obj).Elem().Set(reflect.ValueOf(fresh).Elem())
}

func (s site) await(obj client.Object, check func(*assert.CollectT)) {
	s.Helper()
	testcluster.Eventually(s, func(c *assert.CollectT) {
		s.read(c, obj)
		check(c)
	})
}

func (s site) awaitExists(objects ...client.Object) {
	s.Helper()
	for _, obj := range objects {
		s.await(obj, func(*assert.CollectT) {})
	}
}

func (s site) awaitGone(objects ...client.Object) {
	s.Helper()
	for _, obj := range objects {
		cluster.AwaitGone(s, obj)
	}
}

func (s site) absent(objects ...client.Object) {
	s.Helper()
	for _, obj := range objects {
		err := cluster.Client.Get(s.Context(), key(obj), obj)
		require.True(s, apierrors.IsNotFound(err), "%T %s should not exist (error %v)", obj, obj.GetName(), err)
	}
}

// alive demands that the objects exist and are not being deleted.
func (s site) alive(objects ...client.Object) {
	s.Helper()
	for _, obj := range objects {
		s.read(s, obj)
		require.Nil(s, obj.GetDeletionTimestamp(), "%T %s is being deleted", obj, obj.GetName())
	}
}

func conditionsOf(obj client.Object) []metav1.Condition {
	conditions, _ := reflect.TypeAssert[[]metav1.Condition](reflect.ValueOf(obj).Elem().FieldByName("Status").FieldByName("Conditions"))
	return conditions
}

// awaitCondition waits for a condition of the current generation, written as "False Reason: message".
func (s site) awaitCondition(obj client.Object, conditionType, want string) {
	s.Helper()
	s.await(obj, func(c *assert.CollectT) { assert.Equal(c, s.expand(want), currentCondition(c, obj, conditionType)) })
}

// awaitConditionLike is awaitCondition with a regular expression.
func (s site) awaitConditionLike(obj client.Object, conditionType, pattern string) {
	s.Helper()
	s.await(obj, func(c *assert.CollectT) { assert.Regexp(c, s.expand(pattern), currentCondition(c, obj, conditionType)) })
}

func currentCondition(t require.TestingT, obj client.Object, conditionType string) string {
	condition := meta.FindStatusCondition(conditionsOf(obj), conditionType)
	require.NotNil(t, condition, "%s is missing from %v", conditionType, conditionsOf(obj))
	require.Equal(t, obj.GetGeneration(), condition.ObservedGeneration, "%v", condition)
	return fmt.Sprintf("%s %s: %s", condition.Status, condition.Reason, condition.Message)
}

// awaitSpec waits until the stored spec has exactly these fields.
func (s site) awaitSpec(obj client.Object, spec string) {
	s.Helper()
	want := string(s.json(spec))
	stored := s.untyped(obj)
	s.await(stored, func(c *assert.CollectT) {
		got, err := json.Marshal(stored.Object["spec"])
		require.NoError(c, err)
		assert.JSONEq(c, want, string(got))
	})
	s.read(s, obj)
}

func (s site) untyped(obj client.Object) *unstructured.Unstructured {
	s.Helper()
	kind, err := cluster.Client.GroupVersionKindFor(obj)
	require.NoError(s, err)
	named := &unstructured.Unstructured{}
	named.SetGroupVersionKind(kind)
	named.SetNamespace(obj.GetNamespace())
	named.SetName(obj.GetName())
	return named
}

func condition(obj client.Object, conditionType, status, reason, message string) string {
	return fmt.Sprintf(`{type: %s, status: %q, reason: %s, message: %q, observedGeneration: %d, lastTransitionTime: "2026-01-01T00:00:00Z"}`,
		conditionType, status, reason, message, obj.GetGeneration())
}

// publish plays the plugin of a section of my-cluster, once its request exists.
func (s site) publish(section, outputs string) {
	s.Helper()
	request := s.request(section)
	s.awaitExists(request)
	s.patchStatus(request, fmt.Sprintf("{outputs: %s, conditions: [%s, %s]}", outputs,
		condition(request, "OutputsReady", "True", "Healthy", ""), condition(request, "Ready", "True", "Healthy", "")))
}

// setReady plays the reconciler of obj, once it exists.
func (s site) setReady(obj client.Object, status, reason, message string) {
	s.Helper()
	s.awaitExists(obj)
	s.patchStatus(obj, "{conditions: ["+condition(obj, "Ready", status, reason, message)+"]}")
}

// hold keeps obj from going, as a busy plugin would, until the result is called.
func (s site) hold(obj client.Object) (release func()) {
	s.Helper()
	s.awaitExists(obj)
	s.patch(obj, "{metadata: {finalizers: [example.com/hold]}}")
	return func() { s.patch(obj, "{metadata: {finalizers: null}}") }
}

// awaitPassed waits until a claim has passed its check and acted on it.
func (s site) awaitPassed(claim client.Object) {
	s.Helper()
	s.awaitConditionLike(claim, "Ready", `^\w+ \w+: (cluster|requests): `)
}

// awaitDeleting waits until the deletion of obj has begun.
func (s site) awaitDeleting(obj client.Object) {
	s.Helper()
	s.await(obj, func(c *assert.CollectT) { assert.NotNil(c, obj.GetDeletionTimestamp()) })
}

// awaitReconciled waits until the process has ended each reconciliation, written as "controller namespace/name".
func (s site) awaitReconciled(p *process, turns ...string) {
	s.Helper()
	testcluster.Eventually(s, func(c *assert.CollectT) {
		for _, turn := range turns {
			assert.NotEmpty(c, p.reconciled(s.expand(turn)), turn)
		}
	})
}

// awaitEvents waits until exactly these Events are about obj, each written as "Reason: note".
func (s site) awaitEvents(obj client.Object, want ...string) {
	s.Helper()
	testcluster.Eventually(s, func(c *assert.CollectT) {
		var events eventsv1.EventList
		require.NoError(c, cluster.Client.List(s.Context(), &events, client.MatchingFields{"regarding.uid": string(obj.GetUID())}))
		var got []string
		for _, event := range events.Items {
			got = append(got, event.Reason+": "+event.Note)
		}
		assert.Equal(c, want, got)
	})
}

func isTrue(obj client.Object, conditionType string) bool {
	return meta.IsStatusConditionTrue(conditionsOf(obj), conditionType)
}
