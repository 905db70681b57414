package check

import (
	"context"
	"fmt"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/crds"
)

var scheme = sync.OnceValue(func() *runtime.Scheme {
	s := runtime.NewScheme()
	utilruntime.Must(clientscheme.AddToScheme(s))
	utilruntime.Must(crds.AddToScheme(s))
	return s
})

// NewReader returns a reader of the objects as they are given, for fleetgate's
// kinds and Kubernetes' own. Lists take a namespace and selectors.
func NewReader(objects ...*unstructured.Unstructured) client.Reader {
	store := engine.NewStore(objects...)
	return reader{func(context.Context) engine.Objects { return store }}
}

type reader struct {
	objects func(context.Context) engine.Objects
}

func (r reader) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	gvk, err := apiutil.GVKForObject(into, scheme())
	if err != nil {
		return err
	}
	found := r.objects(ctx).Get(gvk.GroupKind(), key.Namespace, key.Name)
	if found == nil {
		resource, _ := meta.UnsafeGuessKindToResource(gvk)
		return apierrors.NewNotFound(resource.GroupResource(), key.Name)
	}
	return convert(found.DeepCopy().Object, into, gvk)
}

func (r reader) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	gvk, err := apiutil.GVKForObject(into, scheme())
	if err != nil {
		return err
	}
	options := (&client.ListOptions{}).ApplyOptions(opts)
	items := []any{}
	for _, object := range r.objects(ctx).List(schema.GroupKind{Group: gvk.Group, Kind: strings.TrimSuffix(gvk.Kind, "List")}, options.Namespace) {
		if selected(object, options) {
			items = append(items, object.DeepCopy().Object)
		}
	}
	return convert(map[string]any{"apiVersion": gvk.GroupVersion().String(), "kind": gvk.Kind, "items": items}, into, gvk)
}

func selected(object *unstructured.Unstructured, options *client.ListOptions) bool {
	return (options.LabelSelector == nil || options.LabelSelector.Matches(labels.Set(object.GetLabels()))) &&
		(options.FieldSelector == nil || options.FieldSelector.Matches(stringFields(object.Object)))
}

// stringFields lets a field selector name any string of an object by its path.
type stringFields map[string]any

func (f stringFields) Has(path string) bool { return f.Get(path) != "" }

func (f stringFields) Get(path string) string {
	value, _, _ := unstructured.NestedString(f, strings.Split(path, ".")...)
	return value
}

func convert(content map[string]any, into runtime.Object, gvk schema.GroupVersionKind) error {
	if u, ok := into.(runtime.Unstructured); ok {
		u.SetUnstructuredContent(content)
		return nil
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, into); err != nil {
		return fmt.Errorf("read %s: %w", gvk.Kind, err)
	}
	return nil
}
