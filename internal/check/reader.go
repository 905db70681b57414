package check

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/crds"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

var scheme = sync.OnceValue(func() *runtime.Scheme {
	s := runtime.NewScheme()
	utilruntime.Must(corev1.AddToScheme(s))
	utilruntime.Must(crds.AddToScheme(s))
	return s
})

// NewReader returns a reader of the objects as they are given, for fleetgate's
// kinds and Kubernetes' core kinds. Lists take a namespace and selectors.
func NewReader(objects ...*unstructured.Unstructured) client.Reader {
	store := engine.NewStore(objects...)
	return reader{objects: func(context.Context) engine.Objects { return store }}
}

// A reader serves the webhooks from objects in memory.
type reader struct {
	objects func(context.Context) engine.Objects
	// builtIns, if set, exist wherever objects has none of their name.
	builtIns func() (*engine.Store, error)
}

// guarded objects may hold some that cannot be read.
type guarded interface {
	forbidden(key) bool
}

func (r reader) Get(ctx context.Context, name client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	gvk, err := apiutil.GVKForObject(into, scheme())
	if err != nil {
		return err
	}
	objects := r.objects(ctx)
	found := objects.Get(gvk.GroupKind(), name.Namespace, name.Name)
	if found == nil {
		builtIns, err := r.builtInsOf(gvk.GroupKind())
		if err != nil {
			return err
		}
		found = named(builtIns, name.Name)
	}
	if found != nil {
		return fill(into, found, gvk, ptr.Deref((&client.GetOptions{}).ApplyOptions(opts).UnsafeDisableDeepCopy, false))
	}
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	if g, ok := objects.(guarded); ok && g.forbidden(key{gvk.GroupKind(), name.Namespace, name.Name}) {
		return apierrors.NewForbidden(resource.GroupResource(), name.Name, errors.New("no access"))
	}
	return apierrors.NewNotFound(resource.GroupResource(), name.Name)
}

func (r reader) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	gvk, err := apiutil.GVKForObject(into, scheme())
	if err != nil {
		return err
	}
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	options := (&client.ListOptions{}).ApplyOptions(opts)
	found := r.objects(ctx).List(gvk.GroupKind(), options.Namespace)
	builtIns, err := r.builtInsOf(gvk.GroupKind())
	if err != nil {
		return err
	}
	if len(builtIns) > 0 {
		found = overlay(builtIns, found)
	}

	var items []runtime.Object
	for _, object := range found {
		if !selected(object, options) {
			continue
		}
		var item runtime.Object = &unstructured.Unstructured{}
		if _, untyped := into.(runtime.Unstructured); !untyped {
			if item, err = scheme().New(gvk); err != nil {
				return err
			}
		}
		if err := fill(item, object, gvk, ptr.Deref(options.UnsafeDisableDeepCopy, false)); err != nil {
			return err
		}
		items = append(items, item)
	}
	return meta.SetList(into, items)
}

func (r reader) builtInsOf(kind schema.GroupKind) ([]*unstructured.Unstructured, error) {
	if r.builtIns == nil || kind.Group != plugins.GroupVersion.Group {
		return nil, nil
	}
	store, err := r.builtIns()
	if err != nil {
		return nil, err
	}
	return store.List(kind, ""), nil
}

func named(objects []*unstructured.Unstructured, name string) *unstructured.Unstructured {
	if i := slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetName() == name }); i >= 0 {
		return objects[i]
	}
	return nil
}

// overlay merges lists of one kind as a server sorts them. A later object hides an earlier one of its name.
func overlay(lists ...[]*unstructured.Unstructured) []*unstructured.Unstructured {
	all := slices.Concat(lists...)
	if len(all) == 0 {
		return nil
	}
	return engine.NewStore(all...).List(all[0].GroupVersionKind().GroupKind(), "")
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
