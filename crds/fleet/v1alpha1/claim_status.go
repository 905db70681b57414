package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// The conditions of a claim that Ready follows once its check passes.
const (
	ConditionRequestsReady = "RequestsReady"
	ConditionClusterReady  = "ClusterReady"
)

// ClaimStatus is what the operator reports about a claim.
type ClaimStatus struct {
	plugins.CommonStatus `json:",inline"`

	// The Environment whose policy was recorded. Empty if the registrations gave it.
	// +optional
	Environment string `json:"environment,omitempty"`

	// The policy as it was when the claim first passed its check. It judges the
	// claim's sections and parameters from then on. An administrator clears it to
	// have it recorded anew.
	// +optional
	ResolvedPolicy *ResolvedPolicy `json:"resolvedPolicy,omitempty"`

	// The request of each selection, in the order of spec.plugins.
	// +optional
	// +listType=map
	// +listMapKey=name
	Requests []RequestState `json:"requests,omitempty"`

	// The CamundaCluster, once the claim controls it.
	// +optional
	Cluster *plugins.ClusterReference `json:"cluster,omitempty"`
}

// ResolvedPolicy is what one claim may select and set.
type ResolvedPolicy struct {
	// The options that the claim may select, by section.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	Sections map[string]SectionPolicy `json:"sections,omitempty"`

	// The parameters of each selected option, by registration.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	Parameters map[string]ParameterPolicies `json:"parameters,omitempty"`

	// The deletion policy of a claim that sets none.
	// +optional
	DeletionPolicy plugins.DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// RequestState sums up one PluginRequest.
type RequestState struct {
	// The request's name.
	Name string `json:"name"`

	// The section of its selection.
	Section string `json:"section"`

	// The registration of its selection.
	Registration string `json:"registration"`

	// The status of its condition OutputsReady.
	// +optional
	// +kubebuilder:validation:Enum="True";"False";Unknown
	OutputsReady metav1.ConditionStatus `json:"outputsReady,omitempty"`

	// The status of its condition Ready.
	// +optional
	// +kubebuilder:validation:Enum="True";"False";Unknown
	Ready metav1.ConditionStatus `json:"ready,omitempty"`
}
