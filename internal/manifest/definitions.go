package manifest

import (
	"fmt"
	"io"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// LoadDefinitions is [Load] for directories of CRDs. A CRD replaces one of its name
// from an earlier path; two that differ within one path are an error. It leaves out the
// Kustomize patches that lie beside a whole CRD and add no schema, as in kubebuilder's config/crd.
func LoadDefinitions(paths []string, stdin io.Reader) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	whole := map[string]*unstructured.Unstructured{}
	for _, path := range paths {
		objects, err := Load([]string{path}, stdin)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			if !isCRD(object) || !hasVersions(object) {
				continue
			}
			name := object.GetName()
			if twin := whole[name]; slices.Contains(objects, twin) && !reflect.DeepEqual(twin.Object["spec"], object.Object["spec"]) {
				return nil, fmt.Errorf("%s holds two different CRDs named %s; give a path with one of them", path, name)
			}
			whole[name] = object
		}
		all = append(all, objects...)
	}
	return slices.DeleteFunc(all, func(object *unstructured.Unstructured) bool {
		kept := whole[object.GetName()]
		return isCRD(object) && kept != nil && kept != object
	}), nil
}

func isCRD(object *unstructured.Unstructured) bool {
	return object.GetKind() == "CustomResourceDefinition"
}

func hasVersions(crd *unstructured.Unstructured) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	return found
}
