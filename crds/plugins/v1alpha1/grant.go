package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Grant is one permission that a plugin asks for a cluster, rendered from a
// grant template. The cluster's identity plugin applies it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Applied",type=string,JSONPath=`.status.conditions[?(@.type=="Applied")].status`
// +kubebuilder:printcolumn:name="Format",type=string,JSONPath=`.spec.format`,priority=1
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.spec.cluster.name`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || size(self.metadata.name) <= 63",optionalOldSelf=true,fieldPath=".metadata.name",message="metadata.name must be at most 63 characters, because it is used as a label value"
type Grant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The permission. Only its fragment can change.
	Spec GrantSpec `json:"spec"`

	// What the cluster's identity plugin reports.
	// +optional
	Status GrantStatus `json:"status,omitzero"`
}

// GrantSpec is a permission statement and whom it is for.
type GrantSpec struct {
	// The cluster that gets the permission. It cannot change.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cluster is immutable: delete the grant and create a new one"
	Cluster ClusterReference `json:"cluster"`

	// The grant template that the fragment was rendered from. It cannot change.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="template is immutable: delete the grant and create a new one"
	Template string `json:"template"`

	// The language of the fragment. There is only one, so it cannot change.
	Format GrantFormat `json:"format"`

	// The statement, as a JSON object.
	// +kubebuilder:validation:Type=object
	Fragment apiextensionsv1.JSON `json:"fragment"`
}

// ClusterReference names a cluster in the namespace of the Grant.
type ClusterReference struct {
	// The cluster's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// GrantStatus says whether a permission is in force.
type GrantStatus struct {
	// Applied, MatchesTemplate, and Ready, which repeats the first of them that is False.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// GrantList is a list of Grants.
//
// +kubebuilder:object:root=true
type GrantList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Grant `json:"items"`
}
