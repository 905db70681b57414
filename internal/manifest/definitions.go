package manifest

import (
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// LoadDefinitions is [Load] for directories of CRDs. It leaves out the Kustomize
// patches that lie beside a whole CRD and add no schema, as in kubebuilder's config/crd.
func LoadDefinitions(paths []string, stdin io.Reader) ([]*unstructured.Unstructured, error) {
	objects, err := Load(paths, stdin)
	whole := map[string]bool{}
	for _, object := range objects {
		if isCRD(object) && hasVersions(object) {
			whole[object.GetName()] = true
		}
	}
	return slices.DeleteFunc(objects, func(object *unstructured.Unstructured) bool {
		return isCRD(object) && !hasVersions(object) && whole[object.GetName()]
	}), err
}

func isCRD(object *unstructured.Unstructured) bool {
	return object.GetKind() == "CustomResourceDefinition"
}

func hasVersions(crd *unstructured.Unstructured) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	return found
}
