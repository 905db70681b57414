package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PluginSection is one question that a claim answers, such as where backups go.
// PluginRegistrations are its options.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Label",type=string,JSONPath=`.spec.label`
// +kubebuilder:printcolumn:name="Slot",type=string,JSONPath=`.spec.slot`
// +kubebuilder:printcolumn:name="Order",type=integer,JSONPath=`.spec.order`,priority=1
// +kubebuilder:printcolumn:name="Selection",type=string,JSONPath=`.spec.selection`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || size(self.metadata.name) <= 63",optionalOldSelf=true,fieldPath=".metadata.name",message="metadata.name must be at most 63 characters, because it is used as a label value"
type PluginSection struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the section asks, and what its options publish.
	Spec SectionSpec `json:"spec"`
}

// Selection says how many options of a section a claim may select.
//
// +kubebuilder:validation:Enum=One;Many
type Selection string

// The selections.
const (
	SelectionOne  Selection = "One"
	SelectionMany Selection = "Many"
)

// Slot is a part of a cluster that the outputs of a section fill.
//
// +kubebuilder:validation:Enum=workloadIdentity;volumeEncryption;backupStorage;secondaryStorage;externalAccess;connectorsIdentity;managementDatabases
type Slot string

// The slots.
const (
	SlotWorkloadIdentity    Slot = "workloadIdentity"
	SlotVolumeEncryption    Slot = "volumeEncryption"
	SlotBackupStorage       Slot = "backupStorage"
	SlotSecondaryStorage    Slot = "secondaryStorage"
	SlotExternalAccess      Slot = "externalAccess"
	SlotConnectorsIdentity  Slot = "connectorsIdentity"
	SlotManagementDatabases Slot = "managementDatabases"
)

// SectionSpec describes a section.
//
// +kubebuilder:validation:XValidation:rule="self.selection == 'One' || !has(self.slot)",fieldPath=".selection",message="a section with a slot must have selection One, because a slot fills one field"
type SectionSpec struct {
	// The title that a user interface shows.
	// +kubebuilder:validation:MinLength=1
	Label string `json:"label"`

	// What the section decides.
	// +optional
	Description string `json:"description,omitempty"`

	// The section's place among the others, lowest first.
	// +optional
	Order int32 `json:"order,omitempty"`

	// Whether a claim selects at most one option, or any number.
	Selection Selection `json:"selection"`

	// What a user interface calls selecting nothing. At most 64 characters.
	// +optional
	// +kubebuilder:validation:XValidation:rule="size(self) <= 64",message="emptyOptionLabel must be at most 64 characters"
	EmptyOptionLabel string `json:"emptyOptionLabel,omitempty"`

	// The part of the cluster that the section's outputs fill. The cluster waits
	// for the outputs of a section that has one.
	// +optional
	Slot Slot `json:"slot,omitempty"`

	// The kinds of claim that may select an option here.
	// +listType=atomic
	// +kubebuilder:validation:XValidation:rule="size(self) > 0",message="appliesTo must list at least one claim kind"
	AppliesTo []ClaimKind `json:"appliesTo"`

	// The values that the section's options publish.
	// +optional
	// +listType=map
	// +listMapKey=key
	Outputs []Output `json:"outputs,omitempty"`
}

// PluginSectionList is a list of sections.
//
// +kubebuilder:object:root=true
type PluginSectionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PluginSection `json:"items"`
}
