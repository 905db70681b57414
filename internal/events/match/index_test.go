package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

type declaration = v1alpha1.EventDeclaration

func fullEvent() *eventsv1.Event {
	return &eventsv1.Event{
		ObjectMeta:          metav1.ObjectMeta{Name: "my-db.1", Namespace: "team"},
		Reason:              "DatabaseReady",
		Action:              "Provision",
		Type:                "Normal",
		ReportingController: "example.com/operator",
		ReportingInstance:   "operator-0",
		Regarding:           corev1.ObjectReference{APIVersion: "example.com/v1", Kind: "Database", Name: "my-db", Namespace: "data"},
		Related:             &corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Name: "login", Namespace: "vault"},
	}
}

func fullDeclaration() *declaration {
	return &declaration{
		Namespace:           "team",
		Reason:              "DatabaseReady",
		Action:              "Provision",
		Type:                "Normal",
		ReportingController: "example.com/operator",
		ReportingInstance:   "operator-0",
		Regarding:           &v1alpha1.ManagedResource{APIVersion: "example.com/v1", Kind: "Database", Name: "my-db", Namespace: "data"},
		Related:             &v1alpha1.ManagedResource{APIVersion: "v1", Kind: "Secret", Name: "login", Namespace: "vault"},
	}
}

// pairs lines up each field of a declaration with the Event's field that it matches.
func pairs(d *declaration, e *eventsv1.Event) [][2]*string {
	return [][2]*string{
		{(*string)(&d.Namespace), &e.Namespace},
		{&d.Reason, &e.Reason},
		{&d.Action, &e.Action},
		{&d.Type, &e.Type},
		{&d.ReportingController, &e.ReportingController},
		{&d.ReportingInstance, &e.ReportingInstance},
		{&d.Regarding.APIVersion, &e.Regarding.APIVersion},
		{&d.Regarding.Kind, &e.Regarding.Kind},
		{&d.Regarding.Name, &e.Regarding.Name},
		{(*string)(&d.Regarding.Namespace), &e.Regarding.Namespace},
		{&d.Related.APIVersion, &e.Related.APIVersion},
		{&d.Related.Kind, &e.Related.Kind},
		{&d.Related.Name, &e.Related.Name},
		{(*string)(&d.Related.Namespace), &e.Related.Namespace},
	}
}

func matches(d *declaration, e *eventsv1.Event) bool {
	return len(match.NewIndex([]*declaration{d}, itself).Match(e)) == 1
}

func itself(d *declaration) *declaration { return d }

func TestEachFieldConstrainsUnlessEmpty(t *testing.T) {
	require.True(t, matches(fullDeclaration(), fullEvent()))
	for i := range pairs(fullDeclaration(), fullEvent()) {
		d, e := fullDeclaration(), fullEvent()
		want, have := pairs(d, e)[i][0], pairs(d, e)[i][1]
		*have += "x"
		assert.False(t, matches(d, e), "%q matches %q", *want, *have)
		*have = ""
		assert.False(t, matches(d, e), "%q matches an empty field", *want)
		*want, *have = "", "anything"
		assert.True(t, matches(d, e), "field %d is no wildcard", i)
	}
}

func TestEventWithoutRelatedObject(t *testing.T) {
	event := fullEvent()
	event.Related = nil
	assert.False(t, matches(&declaration{Related: &v1alpha1.ManagedResource{Kind: "Secret"}}, event))
	assert.True(t, matches(&declaration{Related: &v1alpha1.ManagedResource{}}, event))
}

func TestCoreSourceStandsInForTheReporter(t *testing.T) {
	d := &declaration{ReportingController: "kubelet", ReportingInstance: "node-1"}
	event := &eventsv1.Event{DeprecatedSource: corev1.EventSource{Component: "kubelet", Host: "node-1"}}
	assert.True(t, matches(d, event))
	event.ReportingController = "another"
	assert.False(t, matches(d, event))
}

func TestIndexAgreesWithComparingEveryDeclaration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		event := fullEvent()
		for _, pair := range pairs(fullDeclaration(), event) {
			*pair[1] = rapid.SampledFrom([]string{"a", "a", "a", "b", ""}).Draw(t, "have")
		}
		var declarations, want []*declaration
		for range rapid.IntRange(0, 30).Draw(t, "declarations") {
			d, all := fullDeclaration(), true
			for _, pair := range pairs(d, event) {
				*pair[0] = rapid.SampledFrom([]string{"", "", "", "", "", "", "", "", "a", "a", "b"}).Draw(t, "want")
				all = all && (*pair[0] == "" || *pair[0] == *pair[1])
			}
			declarations = append(declarations, d)
			if all {
				want = append(want, d)
			}
		}
		assert.ElementsMatch(t, want, match.NewIndex(declarations, itself).Match(event))
	})
}

func TestTriggers(t *testing.T) {
	type changes = []v1alpha1.Lifecycle
	all := changes{"create", "update", "delete"}
	for name, tc := range map[string]struct {
		declaration declaration
		want        changes
	}{
		"default":  {declaration{}, all},
		"empty":    {declaration{On: changes{}}, all},
		"quoted":   {declaration{On: changes{"update", "delete"}}, changes{"update", "delete"}},
		"unquoted": {declaration{UnquotedOn: changes{"create"}}, changes{"create"}},
	} {
		var got changes
		for _, change := range all {
			if match.Triggers(&tc.declaration, change) {
				got = append(got, change)
			}
		}
		assert.Equal(t, tc.want, got, name)
	}
}
