package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The status rules sit on the root, which exists before the first status write
// and after status is removed. A rule on status itself would miss both.

// CelldStorageReservation binds a bucket, or one prefix of it, to one fleet for
// ever. It is never deleted or garbage collected.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Bucket",type=string,JSONPath=`.spec.bucket`
// +kubebuilder:printcolumn:name="Prefix",type=string,JSONPath=`.spec.prefix`
// +kubebuilder:printcolumn:name="Namespace",type=string,JSONPath=`.spec.fleetNamespace`
// +kubebuilder:printcolumn:name="Fleet",type=string,JSONPath=`.spec.fleetName`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule=`!(oldSelf.?status.?phase.orValue("") in ["Succeeded", "Failed", "Canceled"]) || has(self.status) && self.status == oldSelf.status`,fieldPath=".status",message="terminal seed results cannot change"
// +kubebuilder:validation:XValidation:rule="!oldSelf.?status.?manifest.hasValue() || self.?status.?manifest.hasValue() && self.status.manifest == oldSelf.status.manifest",fieldPath=".status.manifest",message="captured snapshot manifest cannot change or be removed"
// +kubebuilder:validation:XValidation:rule=`!oldSelf.?status.?targetFleetUID.hasValue() || self.?status.?targetFleetUID.orValue("") == oldSelf.status.targetFleetUID`,fieldPath=".status.targetFleetUID",message="executor target identity cannot change"
// +kubebuilder:validation:XValidation:rule=`self.?status.?phase.orValue("") != "Running" || oldSelf.?status.?phase.orValue("") == "Running" || oldSelf.?status.?phase.orValue("Pending") == "Pending" && !self.status.?canceled.orValue(false)`,fieldPath=".status.phase",message="canceled seed requests cannot be claimed"
// +kubebuilder:validation:XValidation:rule=`self.?status.?phase.orValue("") != "Succeeded" || has(self.status.manifest) && has(self.status.targetFleetUID) && !self.status.?canceled.orValue(false)`,fieldPath=".status.phase",message="success requires an uncanceled request, target identity and manifest"
// +kubebuilder:validation:XValidation:rule=`!(self.?status.?phase.orValue("") in ["Running", "Succeeded"]) || has(self.status.executorID) && has(self.status.targetFleetUID)`,fieldPath=".status.phase",message="executor claim requires execution and target identities"
// +kubebuilder:validation:XValidation:rule=`!oldSelf.?status.?executorID.hasValue() || self.?status.?executorID.orValue("") == oldSelf.status.executorID`,fieldPath=".status.executorID",message="executor identity cannot change"
// +kubebuilder:validation:XValidation:rule=`self.?status.?phase.orValue("") != "Succeeded" || oldSelf.?status.?phase.orValue("") in ["Running", "Succeeded"]`,fieldPath=".status.phase",message="success requires a previously claimed execution"
// +kubebuilder:validation:XValidation:rule=`oldSelf.?status.?phase.orValue("") != "Running" || self.?status.?phase.orValue("Pending") != "Pending"`,fieldPath=".status.phase",message="claimed requests cannot return to pending"
// +kubebuilder:validation:XValidation:rule="self.?status.?canceled.orValue(false) || !oldSelf.?status.?canceled.orValue(false)",fieldPath=".status.canceled",message="seed cancellation cannot be removed or reversed"
// +kubebuilder:validation:XValidation:rule="!self.?status.?targetFleetUID.hasValue() || self.spec.fleetUID == self.status.targetFleetUID",fieldPath=".status.targetFleetUID",message="executor must claim this reservation’s fleet UID"
// +kubebuilder:validation:XValidation:rule="has(self.spec.initialization) || !self.?status.?phase.hasValue()",fieldPath=".status.phase",message="seed status requires an initialization request"
// +kubebuilder:validation:XValidation:rule=`!self.?status.?executorID.hasValue() || oldSelf.?status.?executorID.hasValue() || self.status.?phase.orValue("") == "Running"`,fieldPath=".status.executorID",message="executorID can first be set only by a Running execution: set it together with phase Running"
// +kubebuilder:validation:XValidation:rule=`!self.?status.?targetFleetUID.hasValue() || oldSelf.?status.?targetFleetUID.hasValue() || self.status.?phase.orValue("") == "Running"`,fieldPath=".status.targetFleetUID",message="targetFleetUID can first be set only by a Running execution: set it together with phase Running"
// +kubebuilder:validation:XValidation:rule=`!self.?status.?manifest.hasValue() || oldSelf.?status.?manifest.hasValue() || "Running" in [oldSelf.?status.?phase.orValue(""), self.status.?phase.orValue("")]`,fieldPath=".status.manifest",message="manifest can first be set only by a Running execution: claim the request first"
// +kubebuilder:validation:XValidation:rule="!self.?status.?manifest.hasValue() || oldSelf.?status.?manifest.hasValue() || has(self.spec.initialization) && size(self.status.manifest.objects) == size(self.spec.initialization.selection.objects) && self.status.manifest.objects.all(m, self.spec.initialization.selection.objects.exists(s, s.id == m.id && s.class == m.class))",fieldPath=".status.manifest",message="manifest must list each object of spec.initialization.selection exactly once, and no other"
type CelldStorageReservation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What is reserved, and for whom. It never changes.
	Spec ReservationSpec `json:"spec"`

	// The progress of spec.initialization.
	// +optional
	Status ReservationStatus `json:"status,omitzero"`
}

// OwnerKind says what kind of object owns a reservation.
//
// +kubebuilder:validation:Enum=FleetPreviews
type OwnerKind string

// OwnerKindPool owns a whole bucket on behalf of the previews that reserve its prefixes.
const OwnerKindPool OwnerKind = "FleetPreviews"

// ReservationSpec names a bucket and its owner.
//
// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="storage reservations cannot be transferred or changed"
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || !has(self.prefix) || !self.prefix.contains("/") && !(self.prefix in [".", ".."])`,optionalOldSelf=true,fieldPath=".prefix",message="prefix must be one path segment: no slash, and neither . nor .."
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || !has(self.ownerKind) || self.?prefix.orValue("") == ""`,optionalOldSelf=true,fieldPath=".prefix",message="a pool reserves the whole bucket: remove prefix or ownerKind"
type ReservationSpec struct {
	// The S3 bucket. Its name is reserved across the cluster, whatever the endpoint.
	Bucket string `json:"bucket"`

	// The one path segment that is reserved. Empty reserves the whole bucket.
	// +optional
	Prefix string `json:"prefix,omitempty"`

	// The origin of an object store other than AWS.
	// +optional
	Endpoint string `json:"endpoint,omitempty"`

	// FleetPreviews makes this a pool: it owns the whole bucket, and fleets of
	// its namespace may reserve prefixes in it. Unset, the owner is a CelldFleet.
	// +optional
	OwnerKind OwnerKind `json:"ownerKind,omitempty"`

	// The name of the owning fleet or pool.
	FleetName string `json:"fleetName"`

	// The namespace of the owning fleet or pool.
	FleetNamespace string `json:"fleetNamespace"`

	// The UID of the owning fleet or pool. A new owner of the same name does not
	// inherit the reservation.
	FleetUID string `json:"fleetUID"`

	// A fingerprint of the owner's fixed configuration, which tells reuse from a retry.
	SpecHash string `json:"specHash"`

	// The replica count that went into specHash.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	InitialReplicas *int32 `json:"initialReplicas,omitempty"`

	// A request to seed the reserved prefix with objects of another fleet, once.
	// +optional
	Initialization *Initialization `json:"initialization,omitempty"`
}

// CelldStorageReservationList is a list of reservations.
//
// +kubebuilder:object:root=true
type CelldStorageReservationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CelldStorageReservation `json:"items"`
}
