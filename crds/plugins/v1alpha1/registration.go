package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ConditionAccepted is the operator's verdict on a registration. Its plugin sets Ready.
const ConditionAccepted = "Accepted"

// PluginRegistration is one option that a plugin offers in one or more
// sections: what it reads, what it publishes, and what a claim may change.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Accepted",type=string,JSONPath=`.status.conditions[?(@.type=="Accepted")].status`
// +kubebuilder:printcolumn:name="Sections",type=string,JSONPath=`.spec.sections`,priority=1
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`,priority=1
// +kubebuilder:printcolumn:name="Controller",type=string,JSONPath=`.spec.controller.name`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || size(self.metadata.name) <= 63",optionalOldSelf=true,fieldPath=".metadata.name",message="metadata.name must be at most 63 characters, because it is used as a label value"
type PluginRegistration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The option.
	Spec RegistrationSpec `json:"spec"`

	// The operator sets the condition Accepted, and the plugin sets Ready.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Mode says whether an option is preselected.
//
// +kubebuilder:validation:Enum=Default;Optional
type Mode string

// The modes.
const (
	ModeDefault  Mode = "Default"
	ModeOptional Mode = "Optional"
)

// RegistrationSpec describes an option.
//
// +kubebuilder:validation:XValidation:rule="!has(self.grantTemplates) || self.grantTemplates.all(t, !has(t.requiresInputs) || t.requiresInputs.all(name, has(self.inputs) && self.inputs.exists(i, i.name == name)))",fieldPath=".grantTemplates",message="each requiresInputs item of a grant template must name an input of the registration"
type RegistrationSpec struct {
	// The PluginSections in which a claim can select the option.
	// +listType=atomic
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="sections must list at least one section"
	Sections []string `json:"sections"`

	// The title that a user interface shows.
	// +kubebuilder:validation:MinLength=1
	Label string `json:"label"`

	// What the option provides.
	// +optional
	Description string `json:"description,omitempty"`

	// Where the option is documented.
	// +optional
	DocsURL string `json:"docsUrl,omitempty"`

	// Default preselects the option for a new claim where no Environment applies.
	// A section has at most one Default option.
	Mode Mode `json:"mode"`

	// The operator versions that the plugin works with, as a range such as
	// ">=0.3.0 <1.0.0". Write ">=0.3.0-0" to include prereleases. Empty means all.
	// +optional
	OperatorVersions string `json:"operatorVersions,omitempty"`

	// The controller that serves the option's requests.
	// +optional
	Controller *Controller `json:"controller,omitempty"`

	// The ServiceAccount that the controller runs as.
	ServiceAccount ServiceAccountReference `json:"serviceAccount"`

	// The OpenAPI v3 schema of a request's parameters. It must be structural, as
	// in a CRD, and may carry x-kubernetes-validations, with oldSelf too.
	// +optional
	Parameters *apiextensionsv1.JSON `json:"parameters,omitempty"`

	// The parameter values that the administrator chose. An Environment can replace them.
	// +optional
	ParameterValues *apiextensionsv1.JSON `json:"parameterValues,omitempty"`

	// The parameters that a claim may set where no Environment applies.
	// +optional
	// +listType=atomic
	ClaimEditable []string `json:"claimEditable,omitempty"`

	// The deletion policies that the plugin honours. Delete is always one of them.
	// +listType=set
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:XValidation:rule="'Delete' in self",message="deletionPolicies must contain Delete"
	DeletionPolicies []DeletionPolicy `json:"deletionPolicies"`

	// The outputs of other sections that the option reads.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Inputs []Input `json:"inputs,omitempty"`

	// The values that the plugin publishes, those of its sections included.
	// +optional
	// +listType=map
	// +listMapKey=key
	Outputs []Output `json:"outputs,omitempty"`

	// The permissions that the option asks for. The plugin writes one Grant for each.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	GrantTemplates []GrantTemplate `json:"grantTemplates,omitempty"`

	// Presets or existing resources to pick from. For display only.
	// +optional
	// +listType=atomic
	Choices []Choice `json:"choices,omitempty"`

	// What the option cannot do. For display only.
	// +optional
	// +listType=atomic
	Limits []Limit `json:"limits,omitempty"`

	// Prometheus queries about a request. For display only.
	// +optional
	// +listType=atomic
	MetricQueries []MetricQuery `json:"metricQueries,omitempty"`
}

// PluginRegistrationList is a list of registrations.
//
// +kubebuilder:object:root=true
type PluginRegistrationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PluginRegistration `json:"items"`
}
