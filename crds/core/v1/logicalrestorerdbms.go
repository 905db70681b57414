package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// LogicalRestoreRDBMS restores a LogicalBackupRDBMS into a cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=logicalrestorerdbmses,shortName=lrrdbms
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Backup",type=string,JSONPath=`.spec.backupRef.name`
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.spec.targetClusterRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type LogicalRestoreRDBMS struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to do. It cannot change; create a new object to try again.
	// +kubebuilder:validation:XValidation:rule=`self == oldSelf`,message="spec is immutable: a restore is one-shot, retried by creating a new resource"
	Spec LogicalRestoreSpec `json:"spec"`
	// The observed state.
	Status LogicalRestoreRDBMSStatus `json:"status,omitzero"`
}

// LogicalRestoreRDBMSList is a list of LogicalRestoreRDBMS objects.
// +kubebuilder:object:root=true
type LogicalRestoreRDBMSList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []LogicalRestoreRDBMS `json:"items"`
}

// LogicalRestoreRDBMSStatus is the progress of a restore.
type LogicalRestoreRDBMSStatus struct {
	LogicalRestoreStatus `json:",inline"`

	// The Job that restores the database.
	SecondaryJobName string `json:"secondaryJobName,omitempty"`
}
