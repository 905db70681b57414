package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/json"

	"github.com/fleetgate/fleetgate/controllers/owned"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// Request is a PluginRequest that is being served. It must not be changed.
type Request struct {
	*plugins.PluginRequest

	writer owned.Writer
}

// Parameters decodes the request's parameters into a struct, whose values stay
// where a parameter is absent. An unknown or ill-typed one is a *Problem.
func (r *Request) Parameters(into any) error {
	if r.Spec.Parameters == nil || len(bytes.TrimSpace(r.Spec.Parameters.Raw)) == 0 {
		return nil
	}
	unknown, err := json.UnmarshalStrict(r.Spec.Parameters.Raw, into)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return InvalidParameters("spec.parameters: %v", err)
	}
	return nil
}

// Apply makes the fields that obj sets true of the object of that name in the
// request's namespace, and leaves the stored object in obj. It labels the
// object, makes the request its controller, and writes only on a change.
//
// An object that an earlier request of this name left behind is adopted. One
// that belongs to somebody else, or that the API server refuses, is a *Problem.
func (r *Request) Apply(ctx context.Context, obj client.Object) error {
	labels := map[string]string{}
	maps.Copy(labels, obj.GetLabels())
	labels[plugins.LabelRegistration] = r.Spec.Registration
	labels[plugins.LabelRequest] = r.Name
	obj.SetLabels(labels)
	obj.SetNamespace(r.Namespace)

	err := r.writer.Apply(ctx, r.PluginRequest, obj)
	if foreign, ok := errors.AsType[*owned.ForeignError](err); ok {
		return Blocked("%v", foreign)
	}
	if apierrors.IsInvalid(err) {
		return InvalidParameters("%v", err)
	}
	return err
}

// Delete deletes the object of obj's kind and name if the request controls it,
// whatever the deletion policy, and reports whether it was still there.
func (r *Request) Delete(ctx context.Context, obj client.Object) (existed bool, err error) {
	obj.SetNamespace(r.Namespace)
	return r.writer.Delete(ctx, r.PluginRequest, obj)
}

// Release follows the deletion policy for objects that Apply wrote, given by
// kind and name. Delete deletes them, and names those that are not gone yet.
// Orphan takes the owner reference off them and keeps their labels. An object
// that the request does not control stays as it is.
func (r *Request) Release(ctx context.Context, objects ...client.Object) (waiting []string, err error) {
	// kubectl delete --cascade=orphan asks for the same as the policy.
	keep := r.Spec.DeletionPolicy == plugins.DeletionPolicyOrphan || controllerutil.ContainsFinalizer(r, metav1.FinalizerOrphanDependents)
	for _, obj := range objects {
		kind, err := r.writer.Client.GroupVersionKindFor(obj)
		if err != nil {
			return nil, err
		}
		name := kind.Kind + " " + obj.GetName()
		// An object that the cache has not seen yet would be left to the garbage collector.
		err = r.writer.Live.Get(ctx, client.ObjectKey{Namespace: r.Namespace, Name: obj.GetName()}, obj)
		switch {
		case err != nil, !metav1.IsControlledBy(obj, r):
		case keep:
			err = owned.Disown(ctx, r.writer.Client, obj)
		default:
			waiting = append(waiting, name)
			err = owned.DeleteUnchanged(ctx, r.writer.Client, obj)
		}
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("release %s: %w", name, err)
		}
	}
	slices.Sort(waiting)
	return waiting, nil
}
