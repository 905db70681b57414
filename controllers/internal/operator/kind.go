// Package operator hands workloads to another operator, such as ECK or
// CloudNativePG, which may be installed after fleetgate or never.
package operator

import (
	"context"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
	"github.com/fleetgate/fleetgate/controllers/owned"
)

// installPoll is how often a missing CRD is looked for.
const installPoll = 10 * time.Second

// Resource is the part of another operator's object that we write and read.
type Resource[Spec, Status any] struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status"`
}

// Kind reads and writes one kind of another operator.
type Kind[Spec, Status any] struct {
	GVK schema.GroupVersionKind
	// NotInstalled is the reason to report without the CRD, and Install says what to install.
	NotInstalled, Install string

	client client.Client
	watch  func() error
}

// Attach makes the kind's objects wake their owners in c. The watch begins with
// the first successful read, since one on a missing CRD would stop the manager.
func (k *Kind[Spec, Status]) Attach(mgr manager.Manager, c controller.Controller, ownerType client.Object) {
	k.client = mgr.GetClient()
	k.watch = sync.OnceValue(func() error {
		watched := &metav1.PartialObjectMetadata{}
		watched.SetGroupVersionKind(k.GVK)
		toOwner := handler.EnqueueRequestForOwner(mgr.GetScheme(), mgr.GetRESTMapper(), ownerType, handler.OnlyControllerOwner())
		return c.Watch(source.Kind[client.Object](mgr.GetCache(), watched, toOwner))
	})
}

// Get reads an object live. One that does not exist comes back empty, without a UID.
func (k *Kind[Spec, Status]) Get(ctx context.Context, namespace, name string) (*Resource[Spec, Status], error) {
	stored := k.Named(namespace, name)
	err := k.client.Get(ctx, client.ObjectKeyFromObject(stored), stored)
	if meta.IsNoMatchError(err) || isUnknownPath(err) {
		return nil, &outcome.WaitError{
			Reason:     k.NotInstalled,
			Message:    fmt.Sprintf("the API server does not serve %s %s; install %s", k.GVK.GroupVersion(), k.GVK.Kind, k.Install),
			RetryAfter: installPoll,
		}
	}
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("read %s %s: %w", k.GVK.Kind, name, err)
	}
	if err := k.watch(); err != nil {
		return nil, fmt.Errorf("watch %s: %w", k.GVK.Kind, err)
	}
	return k.decode(stored)
}

// isUnknownPath recognises the 404 for a CRD that was removed after discovery
// had seen it. Unlike that for a missing object, it is no Status.
func isUnknownPath(err error) bool {
	return apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err)
}

// Apply applies desired for its owner, and returns what is stored.
func (k *Kind[Spec, Status]) Apply(ctx context.Context, w owned.Writer, owner client.Object, desired *Resource[Spec, Status]) (*Resource[Spec, Status], error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(desired)
	if err != nil {
		return nil, fmt.Errorf("encode %s: %w", k.GVK.Kind, err)
	}
	obj := &unstructured.Unstructured{Object: fields}
	obj.SetGroupVersionKind(k.GVK)
	// The client reads such objects live already.
	w.Live = nil
	if err := w.Apply(ctx, owner, obj); err != nil {
		return nil, err
	}
	return k.decode(obj)
}

// Named returns an object of the kind that has nothing but its name.
func (k *Kind[Spec, Status]) Named(namespace, name string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(k.GVK)
	obj.SetNamespace(namespace)
	obj.SetName(name)
	return obj
}

func (k *Kind[Spec, Status]) decode(obj *unstructured.Unstructured) (*Resource[Spec, Status], error) {
	resource := &Resource[Spec, Status]{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, resource); err != nil {
		return nil, fmt.Errorf("decode %s %s: %w", k.GVK.Kind, obj.GetName(), err)
	}
	return resource, nil
}
