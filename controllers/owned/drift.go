package owned

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// metBy reports whether applying the intent would leave stored as it is. In
// doubt it says no, which costs one needless request.
func (want *intent) metBy(stored client.Object, manager string) bool {
	if stored.GetAnnotations()[digestAnnotation] != want.GetAnnotations()[digestAnnotation] {
		return false
	}
	have, err := runtime.DefaultUnstructuredConverter.ToUnstructured(stored)
	if err != nil {
		return false
	}
	fields := want.withoutIdentity()
	managed := appliedBy(stored, manager)
	return managed != nil && contains(have, fields) && manages(managed, fields)
}

// withoutIdentity returns the fields that the API server tracks managers for.
func (want *intent) withoutIdentity() map[string]any {
	fields := maps.Clone(want.Object)
	delete(fields, "apiVersion")
	delete(fields, "kind")
	if metadata, ok := fields["metadata"].(map[string]any); ok {
		metadata = maps.Clone(metadata)
		delete(metadata, "name")
		delete(metadata, "namespace")
		fields["metadata"] = metadata
	}
	return fields
}

// appliedBy returns the FieldsV1 tree of the manager's last apply, or nil.
func appliedBy(stored client.Object, manager string) map[string]any {
	for _, entry := range stored.GetManagedFields() {
		if entry.Manager != manager || entry.Operation != metav1.ManagedFieldsOperationApply || entry.Subresource != "" || entry.FieldsV1 == nil {
			continue
		}
		var tree map[string]any
		if encoded, err := entry.FieldsV1.MarshalJSON(); err == nil && json.Unmarshal(encoded, &tree) == nil {
			return tree
		}
	}
	return nil
}

// contains reports whether have holds all of want. It may hold more: defaults,
// and the fields and list items of other writers.
func contains(have, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		have, _ := have.(map[string]any)
		for key, value := range want {
			if !contains(have[key], value) {
				return false
			}
		}
		return true
	case []any:
		have, _ := have.([]any)
		for _, item := range want {
			i := slices.IndexFunc(have, func(candidate any) bool { return contains(candidate, item) })
			if i < 0 {
				return false
			}
			have = have[i+1:]
		}
		return true
	}
	return have == want
}

// manages reports whether a FieldsV1 tree still covers want. This finds what
// contains cannot: whoever adds to an atomic list or map takes all of it over.
func manages(tree map[string]any, want any) bool {
	if len(tree) == 0 {
		return true
	}
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			subtree, ok := tree["f:"+key].(map[string]any)
			if !isEmpty(value) && (!ok || !manages(subtree, value)) {
				return false
			}
		}
	case []any:
		for _, item := range want {
			if item, keyed := item.(map[string]any); keyed && !managesItem(tree, item) {
				return false
			}
		}
	}
	return true
}

func managesItem(tree, item map[string]any) bool {
	for element, subtree := range tree {
		var key map[string]any
		if encoded, ok := strings.CutPrefix(element, "k:"); !ok || json.Unmarshal([]byte(encoded), &key) != nil {
			continue
		}
		// A part of the key that the item lacks, such as a port's protocol, was defaulted.
		maps.DeleteFunc(key, func(name string, _ any) bool { return item[name] == nil })
		if subtree, _ := subtree.(map[string]any); contains(item, key) && manages(subtree, item) {
			return true
		}
	}
	return false
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil
}
