package cluster

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// prune deletes what the cluster owns and no longer needs. The admin Secret
// stays, because Camunda keeps that user across a change of method.
func (r *reconciler) prune(ctx context.Context, cluster *core.CamundaCluster, in inputs, wanted manifests) error {
	var surplus []client.Object
	for _, mirror := range []string{licenseMirror, clientMirror} {
		if !slices.ContainsFunc(in.neededKeys(), func(key neededKey) bool { return key.mirror == mirror }) {
			surplus = append(surplus, in.secret(mirror, nil))
		}
	}
	kept := wanted.objects()
	for _, list := range []client.ObjectList{&appsv1.DeploymentList{}, &corev1.ServiceList{}, &corev1.ServiceAccountList{}} {
		if err := r.client.List(ctx, list, ofCluster(cluster)...); err != nil {
			return fmt.Errorf("list the cluster's objects: %w", err)
		}
		err := meta.EachListItem(list, func(item runtime.Object) error {
			if obj, ok := item.(client.Object); ok && !holds(kept, obj) && !in.runsAs(obj) {
				surplus = append(surplus, obj)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, obj := range surplus {
		if _, err := r.writer.Delete(ctx, cluster, obj); err != nil {
			return err
		}
	}
	return nil
}

func holds(objects []client.Object, obj client.Object) bool {
	return slices.ContainsFunc(objects, func(other client.Object) bool {
		return reflect.TypeOf(other) == reflect.TypeOf(obj) && other.GetName() == obj.GetName()
	})
}

// runsAs reports whether obj is a ServiceAccount in use. One that we created stays when create turns false.
func (in inputs) runsAs(obj client.Object) bool {
	_, isAccount := obj.(*corev1.ServiceAccount)
	return isAccount && slices.ContainsFunc(in.accounts(), func(a account) bool { return a.name == obj.GetName() })
}
