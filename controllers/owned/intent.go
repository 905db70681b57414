package owned

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// digestAnnotation identifies what was last applied. Without it, a field that
// we no longer set would look like a default, and never be removed.
const digestAnnotation = "fleetgate.io/applied"

// intent is the body of an apply: the fields that we set, and no others.
type intent struct {
	unstructured.Unstructured
}

func newIntent(gvk schema.GroupVersionKind, obj client.Object) (*intent, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(copyOf(obj))
	if err != nil {
		return nil, err
	}
	if _, untyped := obj.(runtime.Unstructured); !untyped {
		dropUnset(reflect.ValueOf(obj), fields)
	}
	delete(fields, "status")
	want := &intent{unstructured.Unstructured{Object: fields}}
	want.SetGroupVersionKind(gvk)

	encoded, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(encoded)
	annotations := want.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[digestAnnotation] = hex.EncodeToString(sum[:8])
	want.SetAnnotations(annotations)
	return want, nil
}

// dropUnset removes from encoded what Go encodes though nobody set it: nulls,
// and zero structs, on which omitempty has no effect. A pointer to an empty
// struct, such as emptyDir, is set and stays.
func dropUnset(value reflect.Value, encoded any) {
	value = reflect.Indirect(value)
	if !value.IsValid() || reflect.PointerTo(value.Type()).Implements(reflect.TypeFor[json.Marshaler]()) {
		return
	}
	switch encoded := encoded.(type) {
	case []any:
		if value.Kind() == reflect.Slice {
			for i, item := range encoded {
				dropUnset(value.Index(i), item)
			}
		}
	case map[string]any:
		if value.Kind() == reflect.Struct {
			dropUnsetFields(value, encoded)
		} else if value.Kind() == reflect.Map {
			for key, item := range value.Seq2() {
				dropUnset(item, encoded[key.String()])
			}
		}
	}
}

func dropUnsetFields(value reflect.Value, encoded map[string]any) {
	for i := range value.NumField() {
		field, item := value.Type().Field(i), value.Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous:
			dropUnset(item, encoded)
		case encoded[name] == nil, strings.Contains(options, "omit") && item.IsZero():
			delete(encoded, name)
		default:
			dropUnset(item, encoded[name])
		}
	}
}
