package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// LabelEnvironment on a namespace names the Environment of its claims.
const LabelEnvironment = "fleet.camunda.io/environment"

// Environment is the policy for the claims of each namespace that names it in
// the label fleet.camunda.io/environment.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Namespaces",type=integer,JSONPath=`.status.namespaces`
// +kubebuilder:printcolumn:name="Display name",type=string,JSONPath=`.spec.displayName`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || size(self.metadata.name) <= 63",optionalOldSelf=true,fieldPath=".metadata.name",message="metadata.name must be at most 63 characters, because it is used as a label value"
type Environment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What claims may use. A claim records sections, parameters and
	// deletionPolicy once. It follows every change of the other fields.
	Spec EnvironmentSpec `json:"spec"`

	// Whether all that the spec names exists, and who uses it.
	// +optional
	Status EnvironmentStatus `json:"status,omitzero"`
}

// EnvironmentSpec is a policy for claims.
type EnvironmentSpec struct {
	// The name that a user interface shows.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	DisplayName string `json:"displayName,omitempty"`

	// The colour that a user interface shows, as #rrggbb.
	// +optional
	// +kubebuilder:validation:Pattern=`^#[0-9a-fA-F]{6}$`
	Color string `json:"color,omitempty"`

	// The CamundaPlatformConfig of a claim that names none.
	// +optional
	PlatformConfigRef string `json:"platformConfigRef,omitempty"`

	// The deletion policy of a claim that sets none.
	// +optional
	// +kubebuilder:default=Delete
	DeletionPolicy plugins.DeletionPolicy `json:"deletionPolicy,omitempty"`

	// The presets that claims may use.
	// +optional
	Presets Presets `json:"presets,omitzero"`

	// The releases that claims may use.
	// +optional
	Releases Releases `json:"releases,omitzero"`

	// The options that claims may select, by section. A section that is not listed allows none.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="!('' in self)",message="sections cannot have an empty section name"
	Sections map[string]SectionPolicy `json:"sections,omitempty"`

	// The parameters of options, by registration and name. A value replaces that
	// of the registration, and only these entries make a parameter claim-editable.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="!('' in self)",message="parameters cannot have an empty registration name"
	Parameters map[string]ParameterPolicies `json:"parameters,omitempty"`

	// How a fleet manager creates namespaces for this Environment. fleetgate creates none.
	// +optional
	NamespaceCreation *NamespaceCreation `json:"namespaceCreation,omitempty"`
}

// Presets lists presets by kind.
type Presets struct {
	// The CamundaClusterPresets that a claim may name. Empty allows none.
	// +optional
	// +listType=set
	// +kubebuilder:validation:items:MinLength=1
	CamundaCluster []string `json:"camundaCluster,omitempty"`

	// The ElasticsearchClusterPresets that a fleet manager offers. To bind claims
	// to a list, give the option's parameter choices in spec.parameters.
	// +optional
	// +listType=set
	// +kubebuilder:validation:items:MinLength=1
	ElasticsearchCluster []string `json:"elasticsearchCluster,omitempty"`

	// The DatabaseServerPresets that a fleet manager offers. To bind claims to a
	// list, give the option's parameter choices in spec.parameters.
	// +optional
	// +listType=set
	// +kubebuilder:validation:items:MinLength=1
	DatabaseServer []string `json:"databaseServer,omitempty"`
}

// Releases lists CamundaReleases.
//
// +kubebuilder:validation:XValidation:rule=`self.?default.orValue("") == "" || has(self.allowed) && self.default in self.allowed`,fieldPath=".default",message="releases.default must be one of releases.allowed"
type Releases struct {
	// The releases that a claim may name. Empty allows none.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Allowed []string `json:"allowed,omitempty"`

	// The release of a claim that names none. Changing it moves those clusters.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Default string `json:"default,omitempty"`
}

// EnvironmentStatus is what the operator reports about an Environment.
type EnvironmentStatus struct {
	plugins.CommonStatus `json:",inline"`

	// How many namespaces carry the Environment's label.
	// +optional
	Namespaces int32 `json:"namespaces"`
}

// EnvironmentList is a list of Environments.
//
// +kubebuilder:object:root=true
type EnvironmentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Environment `json:"items"`
}
