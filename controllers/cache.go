package controllers

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
)

// CacheOptions keeps other people's workloads out of the manager's cache.
// Managed fields stay in it: they tell whether an apply would change anything.
func CacheOptions() cache.Options {
	ours := cache.ByObject{Label: labels.SelectorFromSet(labels.Set{owned.ManagedByLabel: owned.Manager})}
	// The volumes that another operator makes from our templates have no managed-by label.
	hasComponent, err := labels.NewRequirement(owned.ComponentLabel, selection.Exists, nil)
	utilruntime.Must(err)

	return cache.Options{ByObject: map[client.Object]cache.ByObject{
		&appsv1.Deployment{}:            ours,
		&appsv1.StatefulSet{}:           ours,
		&corev1.Service{}:               ours,
		&corev1.ServiceAccount{}:        ours,
		&corev1.PersistentVolumeClaim{}: {Label: labels.NewSelector().Add(*hasComponent)},
	}}
}

// ClientOptions makes the manager's client read Secrets and ConfigMaps live.
// One cached read would load every one of them in the cluster.
func ClientOptions() client.Options {
	return client.Options{
		FieldOwner: owned.Manager,
		Cache:      &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}}},
	}
}
