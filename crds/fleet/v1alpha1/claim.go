package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const (
	// LabelClaim names the claim on its requests and its cluster.
	LabelClaim = "fleet.camunda.io/claim"
	// ClaimFinalizer holds a claim until its requests and its cluster are gone.
	ClaimFinalizer = "fleet.camunda.io/cleanup"
)

// CamundaClusterClaim orders one Camunda cluster: a preset, a release, and an
// option for each section. The Environment of its namespace sets what it may use.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.status.cluster.name`
// +kubebuilder:printcolumn:name="Preset",type=string,JSONPath=`.spec.presetRef`,priority=1
// +kubebuilder:printcolumn:name="Release",type=string,JSONPath=`.spec.releaseRef`,priority=1
// +kubebuilder:printcolumn:name="Environment",type=string,JSONPath=`.status.environment`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || size(self.metadata.name) <= 40 && self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')",optionalOldSelf=true,fieldPath=".metadata.name",message="metadata.name must be a DNS-1035 label of at most 40 characters, because the claim adds a suffix to it in the names of the resources that it writes"
type CamundaClusterClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The cluster that is ordered.
	Spec ClaimSpec `json:"spec"`

	// The recorded policy, and the progress of the requests and the cluster.
	// +optional
	Status ClaimStatus `json:"status,omitzero"`
}

// ClaimSpec is an order for a cluster.
//
// +kubebuilder:validation:XValidation:rule="size(self.?plugins.orValue([])) == size(oldSelf.?plugins.orValue([])) && (!has(self.plugins) || self.plugins.all(p, oldSelf.plugins.exists(o, o.section == p.section && o.registration == p.registration)))",fieldPath=".plugins",message="sections and their registrations are fixed after creation. Only the parameters of a selection can change"
type ClaimSpec struct {
	// The CamundaClusterPreset that sizes the cluster.
	PresetRef core.Ref `json:"presetRef"`

	// The CamundaRelease to run. Unset, the cluster follows the Environment's default release.
	// +optional
	ReleaseRef core.Ref `json:"releaseRef,omitempty"`

	// The CamundaPlatformConfig to use. Unset, it is the Environment's.
	// +optional
	PlatformConfigRef core.Ref `json:"platformConfigRef,omitempty"`

	// The selected options. After creation only their parameters and their order can change.
	// +optional
	// +listType=map
	// +listMapKey=section
	// +listMapKey=registration
	// +kubebuilder:validation:MaxItems=32
	Plugins []Selection `json:"plugins,omitempty"`

	// Settings of the CamundaCluster on top of the preset. Fields that the claim,
	// its release or a selected section sets must stay unset.
	// +optional
	// +kubebuilder:validation:XValidation:rule="[self.?presetRef, self.?releaseRef, self.?platformConfigRef, self.?version, self.?connectors.?version, self.?serviceAccount.?name, self.?connectors.?serviceAccount.?name, self.?storageRef, self.?backupStorageRef].all(f, f.orValue('') == '') && !self.?suspend.orValue(false) || oldSelf.hasValue() && self == oldSelf.value()",optionalOldSelf=true,message="spec.cluster must not set presetRef, releaseRef, platformConfigRef, suspend, version, connectors.version, serviceAccount.name, connectors.serviceAccount.name, storageRef, or backupStorageRef: the claim, its release, the claim controller, or a selected section sets them"
	Cluster *core.ClusterSpec `json:"cluster,omitempty"`

	// Whether the plugins delete or keep their resources when the claim goes. The
	// cluster is deleted either way. Unset, it is the recorded default of the Environment.
	// +optional
	DeletionPolicy plugins.DeletionPolicy `json:"deletionPolicy,omitempty"`

	// Scales the cluster to zero and keeps its data.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// Permits one downgrade, to this version. It must be the version of the claim's release.
	// +optional
	// +kubebuilder:validation:Pattern=`^([0-9]+\.[0-9]+\.[0-9]+)?$`
	AllowVersionDowngrade string `json:"allowVersionDowngrade,omitempty"`

	// Features to attach to the cluster. fleetgate validates them and does not run them.
	// +optional
	Attachments *Attachments `json:"attachments,omitempty"`
}

// Selection picks one option in one section.
type Selection struct {
	// The PluginSection.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Section string `json:"section"`

	// The PluginRegistration of the option.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Registration string `json:"registration"`

	// Values for the option's claim-editable parameters, as a JSON object. Each
	// key replaces the policy's value whole.
	// +optional
	Parameters *apiextensionsv1.JSON `json:"parameters,omitempty"`
}

// CamundaClusterClaimList is a list of claims.
//
// +kubebuilder:object:root=true
type CamundaClusterClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CamundaClusterClaim `json:"items"`
}
