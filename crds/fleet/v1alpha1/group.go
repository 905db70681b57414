// Package v1alpha1 holds the fleet.camunda.io API: claims and their Environments.
//
// +kubebuilder:object:generate=true
// +groupName=fleet.camunda.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies the kinds of this package.
var GroupVersion = schema.GroupVersion{Group: "fleet.camunda.io", Version: "v1alpha1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&CamundaClusterClaim{}, &CamundaClusterClaimList{},
		&Environment{}, &EnvironmentList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
