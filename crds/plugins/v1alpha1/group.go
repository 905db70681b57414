// Package v1alpha1 holds the plugins.camunda.io API: what plugins offer and are asked for.
//
// +kubebuilder:object:generate=true
// +groupName=plugins.camunda.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies the kinds of this package.
var GroupVersion = schema.GroupVersion{Group: "plugins.camunda.io", Version: "v1alpha1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&PluginSection{}, &PluginSectionList{},
		&PluginRegistration{}, &PluginRegistrationList{},
		&PluginRequest{}, &PluginRequestList{},
		&Grant{}, &GrantList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
