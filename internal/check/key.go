package check

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/cel/engine"
)

// A key is what makes two manifests the same object, whatever their API version.
type key struct {
	kind            schema.GroupKind
	namespace, name string
}

func keyOf(object *unstructured.Unstructured) key {
	return key{object.GroupVersionKind().GroupKind(), object.GetNamespace(), object.GetName()}
}

func (k key) String() string {
	if k.namespace == "" {
		return k.kind.Kind + " " + k.name
	}
	return k.kind.Kind + " " + k.namespace + "/" + k.name
}

// place gives a manifest the namespace that it would be stored in, and returns its key.
func place(e *engine.Engine, object *unstructured.Unstructured, fallback string) key {
	k := keyOf(object)
	resource, err := e.Resource(object.GroupVersionKind())
	namespace := ""
	if resource.Namespaced {
		namespace = cmp.Or(k.namespace, fallback, metav1.NamespaceDefault)
	}
	// A namespace that is not a string is left for the engine to refuse.
	given, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", "namespace")
	if _, isString := given.(string); err == nil && namespace != k.namespace && (isString || given == nil) {
		object.SetNamespace(namespace)
		k.namespace = namespace
	}
	return k
}
