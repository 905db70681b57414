package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// DatabaseServerPreset is a reusable shape for DatabaseServers.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type DatabaseServerPreset struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec DatabaseServerPresetSpec `json:"spec"`
}

// DatabaseServerPresetList is a list of DatabaseServerPreset objects.
// +kubebuilder:object:root=true
type DatabaseServerPresetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DatabaseServerPreset `json:"items"`
}

// DatabaseServerPresetSpec holds the values of a preset.
type DatabaseServerPresetSpec struct {
	// Values for every server that names this preset. The version and the fields
	// that bind one instance are refused.
	// +kubebuilder:validation:XValidation:rule=`self.?presetRef.orValue("") == "" && self.?releaseRef.orValue("") == "" && !has(self.databaseServerConfig) && !self.?suspend.orValue(false)`,message="instance-bound fields (presetRef, releaseRef, databaseServerConfig, suspend) must not be set in a preset"
	// +kubebuilder:validation:XValidation:rule=`!has(self.version)`,message="version belongs to a CamundaRelease and must not be set in a preset",fieldPath=".version"
	Server DatabaseServerSpec `json:"server"`
}
