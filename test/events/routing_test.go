package events_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func labelled(name string) func(*eventsv1.Event) {
	return func(e *eventsv1.Event) { e.Labels = map[string]string{"example.com/app": name} }
}

func (f *fixture) ownedBy(name string) func(*eventsv1.Event) {
	return func(e *eventsv1.Event) {
		e.OwnerReferences = []metav1.OwnerReference{{APIVersion: f.name + ".example.com/v1", Kind: "App", Name: name, UID: "uid"}}
	}
}

func (f *fixture) assertReached(primary client.Object, declarations ...string) {
	f.t.Helper()
	assert.ElementsMatch(f.t, declarations, slices.Collect(maps.Keys(f.delivered(primary))), client.ObjectKeyFromObject(primary))
}

func TestAnEventLeavesItsNamespaceOnlyWhereDeclared(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	other := cluster.Namespace(t, nil)
	f.installApps("Namespaced")
	a, b, otherA, otherB := f.app(f.name, "a"), f.app(f.name, "b"), f.app(other, "a"), f.app(other, "b")
	f.observe(appKind, `
		label:   {reason: $NAME, action: label, keyFrom: {label: example.com/app}},
		name:    {reason: $NAME, action: name, keyFrom: {name: b}},
		across:  {reason: $NAME, action: across, keyFrom: {name: b, namespace: `+other+`}},
		owner:   {reason: $NAME, action: owner},
		local:   {reason: $NAME, action: local},
		trusted: {reason: $NAME, action: trusted, namespace: $NAME}`)

	f.emit(about("label"), labelled("a"))
	f.emit(about("label"), labelled("absent"))
	f.emit(about("name"))
	f.emit(about("across"))
	f.emit(about("owner"), f.ownedBy("a"))
	f.emit(about("owner"), f.ownedBy("../../"+other+"/apps/a"))
	f.emit(about("local"), func(e *eventsv1.Event) { e.Regarding.Namespace = other })
	f.emit(about("trusted"))
	f.drain()

	f.assertReached(a, "label", "owner", "local", "trusted")
	f.assertReached(b, "name", "local", "trusted")
	f.assertReached(otherA, "trusted")
	f.assertReached(otherB, "across", "trusted")

	apps := &unstructured.UnstructuredList{}
	apps.SetGroupVersionKind(a.GroupVersionKind().GroupVersion().WithKind("AppList"))
	require.NoError(t, cluster.Client.List(t.Context(), apps))
	assert.Len(t, apps.Items, 4, "a key that names nothing creates nothing")
}

func TestClusterScopedPrimaries(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.installApps("Cluster")
	a, b := f.app("", "a"), f.app("", "b")
	f.observe(appKind, `label: {reason: $NAME, keyFrom: {label: example.com/app}},
		name: {reason: $NAME, keyFrom: {name: b, namespace: ignored}}, all: {reason: $NAME}`)

	f.emit(labelled("a"), in(cluster.Namespace(t, nil)))
	f.drain()
	f.assertReached(a, "label", "all")
	f.assertReached(b, "name", "all")
}
