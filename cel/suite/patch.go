package suite

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// patched returns a copy of an object with the step's patches applied.
func (s step) patched(object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	content := runtime.DeepCopyJSON(object.Object)
	merge(content, s.mergePatch)
	if s.jsonPatch == nil {
		return &unstructured.Unstructured{Object: content}, nil
	}
	text, err := json.Marshal(content)
	if err == nil {
		text, err = s.jsonPatch.Apply(text)
	}
	result := &unstructured.Unstructured{}
	if err == nil {
		err = kubejson.Unmarshal(text, &result.Object)
	}
	if err != nil {
		return nil, fmt.Errorf("jsonPatch: %w", err)
	}
	return result, nil
}

// merge applies an RFC 7386 patch in place. The library's version works on
// bytes, and encoding twice per write would cost more than judging it.
func merge(target, patch map[string]any) {
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(target, key)
		case map[string]any:
			child, ok := target[key].(map[string]any)
			if !ok {
				child = map[string]any{}
				target[key] = child
			}
			merge(child, value)
		default:
			target[key] = runtime.DeepCopyJSONValue(value)
		}
	}
}
