package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// LogicalRestoreElasticsearch restores a LogicalBackupElasticsearch into a cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=logicalrestoreelasticsearches,shortName=lres
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Backup",type=string,JSONPath=`.spec.backupRef.name`
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.spec.targetClusterRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type LogicalRestoreElasticsearch struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to do. It cannot change; create a new object to try again.
	// +kubebuilder:validation:XValidation:rule=`self == oldSelf`,message="spec is immutable: a restore is one-shot, retried by creating a new resource"
	Spec LogicalRestoreSpec `json:"spec"`
	// The observed state.
	Status LogicalRestoreElasticsearchStatus `json:"status,omitzero"`
}

// LogicalRestoreElasticsearchList is a list of LogicalRestoreElasticsearch objects.
// +kubebuilder:object:root=true
type LogicalRestoreElasticsearchList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []LogicalRestoreElasticsearch `json:"items"`
}

// LogicalRestoreElasticsearchStatus is the progress of a restore.
type LogicalRestoreElasticsearchStatus struct {
	LogicalRestoreStatus `json:",inline"`

	// The snapshot repository that is read.
	Repository string `json:"repository,omitempty"`
	// Snapshots that Elasticsearch was asked to restore.
	// +listType=atomic
	RestoredSnapshots []string `json:"restoredSnapshots,omitempty"`
	// Whether the restore waits for Elasticsearch to recover its indices.
	RecoveryHeld *bool `json:"recoveryHeld,omitempty"`
	// Since when the state of that recovery is unknown.
	RecoveryUnknownSince *metav1.Time `json:"recoveryUnknownSince,omitempty"`
}
