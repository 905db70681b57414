package events_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

func TestDeclarationsBeginAndEndWithoutARestart(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	f.start(cluster.Config)
	testcluster.Eventually(t, func(c *assert.CollectT) { assert.Positive(c, f.wire.count("GET", "/eventobservers")) })
	f.emit(about("early"))
	assert.Zero(t, f.wire.count("GET", "/events")+f.wire.count("WATCH", "/events"), "nothing is declared yet")

	f.declare(configMaps, `early: {reason: $NAME, action: early}, first: {reason: $NAME, action: Provision}`)
	f.await(primary, "first", f.emit(), "create")
	f.assertReached(primary, "first")

	f.acknowledge(primary)
	f.declare(configMaps, `second: {reason: $NAME, action: Provision}`)
	f.awaitReason(v1alpha1.ReasonObserving)
	f.await(primary, "second", f.emit(), "create")
	f.assertReached(primary, "second")

	require.NoError(t, cluster.Client.Delete(t.Context(), f.observer))
	testcluster.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, f.wire.count("WATCH", "/events"), f.wire.count("UNWATCH", "/events"))
	})

	f.declare(configMaps, `third: {reason: $NAME}`)
	f.await(primary, "third", f.emit(), "create")
}

func TestObserversShareOneWatchAndOneAnnotation(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	f.observe(configMaps, `first: {reason: $NAME}`)
	f.apply(`{apiVersion: fleetgate.io/v1alpha1, kind: EventObserver, metadata: {name: $NAME-2, labels: {test: $NAME}},
		spec: {crds: {app: {apiTypes: ` + configMaps + `, operatorBox: {observe: {events: {second: {reason: $NAME}}}}}}}}`)

	event := f.emit()
	f.await(primary, "second", event, "create")
	f.await(primary, "first", event, "create")
	assert.Equal(t, 1, f.wire.count("WATCH", "/events")-f.wire.count("UNWATCH", "/events"))
}

func TestAnUnknownKindHealsAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	f.start(cluster.Config)
	const box = "{observe: {events: {ready: {reason: $NAME}}}}"
	f.apply(`{apiVersion: fleetgate.io/v1alpha1, kind: EventObserver, metadata: {name: $NAME, labels: {test: $NAME}},
		spec: {crds: {known: {apiTypes: ` + configMaps + `, operatorBox: ` + box + `}, later: {apiTypes: ` + appKind + `, operatorBox: ` + box + `}}}}`)

	assert.Contains(t, f.awaitReason(v1alpha1.ReasonUnknownKind), "spec.crds.later: the cluster does not serve the kind App")
	f.await(primary, "ready", f.emit(), "create")

	f.installApps("Namespaced")
	app := f.app(f.name, "shop")
	f.awaitReason(v1alpha1.ReasonObserving)
	f.await(app, "ready", f.emit(), "create")
}

// grant gives the user a rule, and returns the binding.
func (f *fixture) grant(user, name, rule string) client.Object {
	f.t.Helper()
	return f.apply(strings.NewReplacer("$ROLE", f.name+"-"+name, "$USER", user, "$RULE", rule).Replace(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $ROLE}, rules: [$RULE]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $ROLE},
	roleRef: {kind: ClusterRole, name: $ROLE}, subjects: [{kind: User, name: $USER}]}`))[1]
}

func TestMissingRBACIsReportedHealsAndLosesNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	primary := f.configMap(f.name, "app")
	session := cluster.UserWith(t, testcluster.Permission{Rule: rbacv1.PolicyRule{
		APIGroups: []string{"fleetgate.io"}, Resources: []string{"eventobservers", "eventobservers/status"}, Verbs: []string{"list", "watch", "patch"},
	}})
	f.start(session.Config)
	f.declare(configMaps, `ready: {reason: $NAME}`)
	assert.Contains(t, f.awaitReason(v1alpha1.ReasonForbidden),
		`may not get, list, patch configmaps in all namespaces; add {apiGroups: [""], resources: ["configmaps"]} to the chart value`)
	event := f.emit()

	const primaries = `{apiGroups: [""], resources: [configmaps], verbs: [get, list, patch]}`
	binding := f.grant(session.User, "primaries", primaries)
	cluster.Await(t, f.observer, func(c *assert.CollectT) {
		assert.Equal(c, v1alpha1.ReasonForbidden, f.observer.Status.Conditions[0].Reason)
		assert.Contains(c, f.observer.Status.Conditions[0].Message, "list Events")
	})
	f.grant(session.User, "events", `{apiGroups: [events.k8s.io], resources: [events], verbs: [list, watch]}`)
	f.awaitReason(v1alpha1.ReasonObserving)
	f.await(primary, "ready", event, "create")

	require.NoError(t, cluster.Client.Delete(t.Context(), binding))
	testcluster.Eventually(t, func(c *assert.CollectT) {
		assert.ErrorContains(c, session.Get(t.Context(), client.ObjectKeyFromObject(primary), primary), "forbidden")
	})
	event = f.emit()
	f.awaitReason(v1alpha1.ReasonForbidden)
	f.grant(session.User, "primaries", primaries)
	f.await(primary, "ready", event, "create")
}

func TestAPrimaryThatRefusesTheWriteHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	full := f.apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a-full, annotations: {a: ` + strings.Repeat("x", 256<<10-10) + `}}}`)[0]
	primary := f.configMap(f.name, "b")
	f.observe(configMaps, `ready: {reason: $NAME}`)

	event := f.emit()
	f.await(primary, "ready", event, "create")
	assert.Empty(t, f.delivered(full))

	f.apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a-full}}`)
	f.await(full, "ready", event, "create")
	assert.Equal(t, 1, f.wire.count("PATCH", "/configmaps/b"), "the retry leaves it alone")
}
