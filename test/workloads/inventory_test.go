package workloads_test

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ownerLabels has the label that names an owner of each kind.
var ownerLabels = map[string]string{
	"CamundaClusterClaim":  "fleet.camunda.io/claim",
	"PluginRequest":        "plugins.camunda.io/request",
	"CamundaCluster":       "camunda.io/cluster",
	"ElasticsearchCluster": "camunda.io/elasticsearch-cluster",
	"DatabaseServer":       "camunda.io/database-server",
	"Database":             "camunda.io/database",
}

var namespacedResources = sync.OnceValues(func() ([]*metav1.APIResourceList, error) {
	all, err := discovery.NewDiscoveryClientForConfigOrDie(cluster.Config).ServerPreferredNamespacedResources()
	return discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list"}}, all), err
})

// inventory holds objects by "Kind/name".
type inventory map[string]*unstructured.Unstructured

// inventory returns all that the namespace holds, of whatever kind, but for Events.
func (s space) inventory() inventory {
	s.t.Helper()
	groups, err := namespacedResources()
	require.NoError(s.t, err)
	found := inventory{}
	for _, group := range groups {
		for _, resource := range group.APIResources {
			if resource.Kind == "Event" {
				continue
			}
			list := &unstructured.UnstructuredList{}
			list.SetAPIVersion(group.GroupVersion)
			list.SetKind(resource.Kind + "List")
			require.NoError(s.t, cluster.Client.List(s.t.Context(), list, client.InNamespace(s.name)))
			for _, obj := range list.Items {
				found[resource.Kind+"/"+obj.GetName()] = &obj
			}
		}
	}
	return found
}

func (i inventory) without(others inventory) inventory {
	maps.DeleteFunc(i, func(name string, _ *unstructured.Unstructured) bool { return others[name] != nil })
	return i
}

// garbage names the objects that are being deleted, or whose owner is gone.
func (i inventory) garbage() (names []string) {
	gone := func(owner metav1.OwnerReference) bool { return i[owner.Kind+"/"+owner.Name] == nil }
	for name, obj := range i {
		if obj.GetDeletionTimestamp() != nil || slices.ContainsFunc(obj.GetOwnerReferences(), gone) {
			names = append(names, name)
		}
	}
	return names
}

// checkConventions holds a healthy claim, and all that it caused, to docs/conventions.md.
func (s space) checkConventions(objects inventory) {
	s.t.Helper()
	for name, obj := range objects {
		if strings.HasSuffix(obj.GroupVersionKind().Group, ".camunda.io") {
			s.ready(obj, "True/Healthy")
		}
		owner := metav1.GetControllerOf(obj)
		if owner == nil {
			// Only the claim and the Secrets of other operators, which the test wrote.
			assert.Regexp(s.t, "^CamundaClusterClaim/|-certs-public$|-superuser$", name, "it has no controller")
			continue
		}
		labels := obj.GetLabels()
		assert.Equal(s.t, owner.Name, labels[ownerLabels[owner.Kind]], "the owner label of %s", name)
		assert.NotEmpty(s.t, labels["camunda.io/component"], "the component label of %s", name)
		assert.Equal(s.t, "camunda-operator", labels["app.kubernetes.io/managed-by"], "the managed-by label of %s", name)
		for _, entry := range obj.GetManagedFields() {
			if fields, _ := entry.FieldsV1.MarshalJSON(); strings.Contains(string(fields), `"f:spec"`) || strings.Contains(string(fields), `"f:data"`) {
				assert.Equal(s.t, metav1.ManagedFieldsOperationApply, entry.Operation, "how %s wrote %s", entry.Manager, name)
			}
		}
	}
}

// disown takes the controller off each object, as a restore does, and waits until it is adopted again.
func (s space) disown(objects inventory) {
	s.t.Helper()
	for _, obj := range objects {
		owner := metav1.GetControllerOf(obj)
		if owner == nil {
			continue
		}
		s.patch(obj, "metadata: {ownerReferences: null}")
		cluster.Await(s.t, obj, func(c *assert.CollectT) { assert.Equal(c, owner, metav1.GetControllerOf(obj)) })
	}
}
