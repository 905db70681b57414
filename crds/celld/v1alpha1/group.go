// Package v1alpha1 holds the celld.eric.dev API: bucket reservations.
//
// +kubebuilder:object:generate=true
// +groupName=celld.eric.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies the kinds of this package.
var GroupVersion = schema.GroupVersion{Group: "celld.eric.dev", Version: "v1alpha1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&CelldStorageReservation{}, &CelldStorageReservationList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
