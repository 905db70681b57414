package check

import (
	"fmt"
	"reflect"
	goruntime "runtime"
	"sync"
	"weak"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// typedForms remembers each object's Go form for as long as the object lives,
// since every claim reads the same Environment, preset and registrations.
var typedForms sync.Map

// fill sets into to object. If shared, it may hold maps and lists that others hold too.
func fill(into runtime.Object, object *unstructured.Unstructured, gvk schema.GroupVersionKind, shared bool) error {
	if untyped, ok := into.(runtime.Unstructured); ok {
		untyped.SetUnstructuredContent(object.DeepCopy().Object)
		return nil
	}
	convert := func(into runtime.Object) error {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, into); err != nil {
			return fmt.Errorf("read %s %s: %w", gvk.Kind, object.GetName(), err)
		}
		return nil
	}
	if !shared {
		return convert(into)
	}
	target, id := reflect.ValueOf(into).Elem(), weak.Make(object)
	if known, ok := typedForms.Load(id); ok && known.(reflect.Value).Type() == target.Type() {
		target.Set(known.(reflect.Value))
		return nil
	}
	typed := reflect.New(target.Type())
	if err := convert(typed.Interface().(runtime.Object)); err != nil {
		return err
	}
	typedForms.Store(id, typed.Elem())
	goruntime.AddCleanup(object, typedForms.Delete, any(id))
	target.Set(typed.Elem())
	return nil
}
