package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CamundaClusterPreset is a reusable shape for CamundaClusters.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type CamundaClusterPreset struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec CamundaClusterPresetSpec `json:"spec"`
}

// CamundaClusterPresetList is a list of CamundaClusterPreset objects.
// +kubebuilder:object:root=true
type CamundaClusterPresetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CamundaClusterPreset `json:"items"`
}

// CamundaClusterPresetSpec holds the values of a CamundaClusterPreset.
type CamundaClusterPresetSpec struct {
	// Values for every cluster that names this preset. Versions and the fields
	// that bind one instance are refused.
	// +kubebuilder:validation:XValidation:rule=`!has(self.platformConfigRef) && self.?presetRef.orValue("") == "" && self.?releaseRef.orValue("") == "" && self.?externalUrl.orValue("") == "" && !has(self.serviceAccount) && !self.?connectors.?serviceAccount.?name.hasValue() && self.?storageRef.orValue("") == "" && self.?backupStorageRef.orValue("") == "" && self.?documentStorageRef.orValue("") == "" && !has(self.monitoring) && !self.?suspend.orValue(false) && !self.?pause.orValue(false)`,message="instance-bound fields (platformConfigRef, presetRef, releaseRef, externalUrl, serviceAccount, connectors.serviceAccount.name, storageRef, backupStorageRef, documentStorageRef, monitoring, suspend, pause) must not be set in a preset"
	// +kubebuilder:validation:XValidation:rule=`!has(self.version) && !self.?connectors.?version.hasValue()`,message="version and connectors.version belong to a CamundaRelease and must not be set in a preset"
	Cluster ClusterSpec `json:"cluster"`
}
