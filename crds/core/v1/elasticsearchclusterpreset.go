package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ElasticsearchClusterPreset is a reusable shape for ElasticsearchClusters.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type ElasticsearchClusterPreset struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec ElasticsearchClusterPresetSpec `json:"spec"`
}

// ElasticsearchClusterPresetList is a list of ElasticsearchClusterPreset objects.
// +kubebuilder:object:root=true
type ElasticsearchClusterPresetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ElasticsearchClusterPreset `json:"items"`
}

// ElasticsearchClusterPresetSpec holds the values of a preset.
type ElasticsearchClusterPresetSpec struct {
	// Values for every cluster that names this preset. The version and the fields
	// that bind one instance are refused.
	// +kubebuilder:validation:XValidation:rule=`self.?presetRef.orValue("") == "" && self.?releaseRef.orValue("") == "" && !has(self.secondaryStorageConfig) && !self.?suspend.orValue(false)`,message="instance-bound fields (presetRef, releaseRef, secondaryStorageConfig, suspend) must not be set in a preset"
	// +kubebuilder:validation:XValidation:rule=`!has(self.version)`,message="version belongs to a CamundaRelease and must not be set in a preset",fieldPath=".version"
	Cluster ElasticsearchClusterSpec `json:"cluster"`
}
