// Package v1alpha1 holds the kinds of the group fleetgate.io.
//
// +kubebuilder:object:generate=true
// +groupName=fleetgate.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the kinds in this package.
var GroupVersion = schema.GroupVersion{Group: "fleetgate.io", Version: "v1alpha1"}

// AddToScheme registers the kinds in this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &EventObserver{}, &EventObserverList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
