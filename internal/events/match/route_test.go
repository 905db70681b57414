package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

func TestRoute(t *testing.T) {
	type key = v1alpha1.WatchKeyFrom
	labelled := map[string]string{"app": "labelled"}
	owners := []metav1.OwnerReference{
		{APIVersion: "other.com/v1", Kind: "App", Name: "other-group"},
		{APIVersion: "example.com/v1", Kind: "Database", Name: "other-kind"},
		{APIVersion: "example.com/v2", Kind: "App", Name: "owner"},
		{APIVersion: "example.com/v1", Kind: "App", Name: "second-owner"},
	}
	for name, tc := range map[string]struct {
		declaration declaration
		labels      map[string]string
		owners      []metav1.OwnerReference
		want        match.Target
	}{
		"label":                      {declaration{KeyFrom: &key{Label: "app"}}, labelled, owners, match.Target{Namespace: "team", Name: "labelled"}},
		"label stays in a namespace": {declaration{Namespace: "team", KeyFrom: &key{Label: "app"}}, labelled, nil, match.Target{Namespace: "team", Name: "labelled"}},
		"missing label, owner":       {declaration{KeyFrom: &key{Label: "absent"}}, labelled, owners, match.Target{Namespace: "team", Name: "owner"}},
		"empty label, no owner":      {declaration{KeyFrom: &key{Label: "app"}}, map[string]string{"app": ""}, nil, match.Target{Namespace: "team"}},
		"name":                       {declaration{KeyFrom: &key{Name: "named"}}, labelled, owners, match.Target{Namespace: "team", Name: "named"}},
		"name and namespace":         {declaration{KeyFrom: &key{Name: "named", Namespace: "ops"}}, nil, nil, match.Target{Namespace: "ops", Name: "named"}},
		"first owner of the kind":    {declaration{Namespace: "team"}, labelled, owners, match.Target{Namespace: "team", Name: "owner"}},
		"foreign owners":             {declaration{}, nil, owners[:2], match.Target{Namespace: "team"}},
		"regarding does not route":   {declaration{Regarding: &v1alpha1.ManagedResource{Namespace: "data"}}, nil, nil, match.Target{Namespace: "team"}},
		"trusted namespace":          {declaration{Namespace: "team"}, nil, nil, match.Target{}},
	} {
		t.Run(name, func(t *testing.T) {
			event := fullEvent()
			event.Labels, event.OwnerReferences = tc.labels, tc.owners
			kind := match.Kind{Resource: schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "apps"}, Name: "App", Namespaced: true}
			assert.Equal(t, tc.want, match.Route(&tc.declaration, kind, event))

			kind.Namespaced = false
			assert.Equal(t, match.Target{Name: tc.want.Name}, match.Route(&tc.declaration, kind, event), "cluster-scoped")
		})
	}
}
