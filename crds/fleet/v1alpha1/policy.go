package v1alpha1

import apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

// MaxPolicyEntries bounds the options of a section and the parameters of an option.
const MaxPolicyEntries = 64

// SectionPolicy says which options of a section a claim may select.
//
// +kubebuilder:validation:XValidation:rule=`self.?default.orValue("") == "" || has(self.allowed) && self.default in self.allowed`,fieldPath=".default",message="default must be one of allowed"
// +kubebuilder:validation:XValidation:rule="!self.?required.orValue(false) || size(self.?allowed.orValue([])) > 0",fieldPath=".allowed",message="required needs at least one registration in allowed"
type SectionPolicy struct {
	// Whether a claim must select an option here.
	// +optional
	Required bool `json:"required,omitempty"`

	// The option that a new claim starts with. A stored claim never gets it by itself.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Default string `json:"default,omitempty"`

	// The PluginRegistrations that a claim may select. Empty allows none.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253
	Allowed []string `json:"allowed,omitempty"`
}

// ParameterPolicies holds the policy of each parameter of one option, by name.
//
// +kubebuilder:validation:MaxProperties=64
type ParameterPolicies map[string]ParameterPolicy

// ParameterPolicy gives a parameter its value, or leaves that to the claim.
//
// +kubebuilder:validation:XValidation:rule="self.?claimEditable.orValue(false) || size(self.?allowed.orValue([])) == 0",fieldPath=".allowed",message="allowed needs claimEditable: true"
type ParameterPolicy struct {
	// The value, unless a claim replaces it.
	// +optional
	Value *apiextensionsv1.JSON `json:"value,omitempty"`

	// Whether a claim may set the parameter.
	// +optional
	ClaimEditable bool `json:"claimEditable,omitempty"`

	// The only choices that a claim has. It gives a name or a list of names, and
	// the request gets their values.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Allowed []ParameterChoice `json:"allowed,omitempty"`
}

// ParameterChoice is a value that a claim picks by name.
type ParameterChoice struct {
	// What the claim writes.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// What a user interface shows.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	Label string `json:"label"`

	// What the request gets.
	Value apiextensionsv1.JSON `json:"value"`
}
