package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// RequestFinalizer holds a request until its plugin has deleted or released its resources.
	RequestFinalizer = "plugins.camunda.io/cleanup"
	// ConditionOutputsReady says that status.outputs is complete for the condition's generation.
	ConditionOutputsReady = "OutputsReady"
)

// PluginRequest asks a plugin for the option that a claim selected. The claim
// writes its spec, and the plugin its status.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Outputs",type=string,JSONPath=`.status.conditions[?(@.type=="OutputsReady")].status`
// +kubebuilder:printcolumn:name="Section",type=string,JSONPath=`.spec.section`,priority=1
// +kubebuilder:printcolumn:name="Registration",type=string,JSONPath=`.spec.registration`,priority=1
// +kubebuilder:printcolumn:name="Claim",type=string,JSONPath=`.spec.claimRef.name`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || size(self.metadata.name) <= 63",optionalOldSelf=true,fieldPath=".metadata.name",message="metadata.name must be at most 63 characters, because it is used as a label value"
type PluginRequest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What is asked for.
	Spec RequestSpec `json:"spec"`

	// What the plugin reports.
	// +optional
	Status RequestStatus `json:"status,omitzero"`
}

// RequestSpec is one selection of a claim, with its parameters and inputs resolved.
type RequestSpec struct {
	// The section in which the option was selected. It cannot change.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="section is immutable: delete the request and create a new one"
	Section string `json:"section"`

	// The PluginRegistration whose plugin serves the request. It cannot change.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="registration is immutable: delete the request and create a new one"
	Registration string `json:"registration"`

	// The claim that made the selection. It cannot change.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="claimRef is immutable: delete the request and create a new one"
	ClaimRef ClaimReference `json:"claimRef"`

	// Whether the plugin deletes or keeps its resources when the request goes.
	DeletionPolicy DeletionPolicy `json:"deletionPolicy"`

	// The workload that is to use the plugin's resources.
	Target Target `json:"target"`

	// The values of the registration's inputs, by input name.
	// +optional
	Inputs map[string]string `json:"inputs,omitempty"`

	// The parameters, merged from the registration, the Environment and the claim.
	// +optional
	Parameters *apiextensionsv1.JSON `json:"parameters,omitempty"`
}

// ClaimReference names a claim in the namespace of the request.
type ClaimReference struct {
	// The claim's kind.
	Kind ClaimKind `json:"kind"`

	// The claim's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// Target is the workload behind a request.
type Target struct {
	// The workload's kind, such as CamundaCluster. It cannot change.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="target.kind is immutable: delete the request and create a new one"
	Kind string `json:"kind"`

	// The workload's name. It cannot change.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="target.name is immutable: delete the request and create a new one"
	Name string `json:"name"`

	// The ServiceAccount to which the plugin gives its resources.
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// Other ServiceAccounts that get the same access, such as that of the secondary storage.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	AdditionalServiceAccounts []string `json:"additionalServiceAccounts,omitempty"`
}

// PluginRequestList is a list of requests.
//
// +kubebuilder:object:root=true
type PluginRequestList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PluginRequest `json:"items"`
}
