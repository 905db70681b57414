package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// LogicalRestoreSpec names a backup and the cluster to restore it into.
type LogicalRestoreSpec struct {
	// The completed backup.
	BackupRef NameRef `json:"backupRef"`
	// The CamundaCluster whose data is replaced.
	TargetClusterRef NameRef `json:"targetClusterRef"`
}

// RestoreStatus is the part of the status that every kind of restore shares.
type RestoreStatus struct {
	CommonStatus `json:",inline"`

	// The secondary storage that is restored.
	Backend string `json:"backend,omitempty"`
	// UID of the cluster that is restored.
	TargetClusterUID types.UID `json:"targetClusterUID,omitempty"`
	// Number of brokers that are restored.
	Brokers int32 `json:"brokers,omitempty"`
	// The Jobs that restore the brokers' volumes.
	// +listType=atomic
	PrimaryJobNames []string `json:"primaryJobNames,omitempty"`
	// The PersistentVolumeClaims that were created anew.
	// +listType=atomic
	RecreatedClaims []string `json:"recreatedClaims,omitempty"`
	// Whether this restore suspended the cluster.
	ClusterSuspended bool `json:"clusterSuspended,omitempty"`
	// Reason of the Ready condition once the restore has ended.
	TerminalReason string `json:"terminalReason,omitempty"`
	// Why the restore failed.
	FailureMessage string `json:"failureMessage,omitempty"`
	// Since when a step has kept failing.
	FirstFailedAt *metav1.Time `json:"firstFailedAt,omitempty"`
	// When the restore ended.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
}

// LogicalRestoreStatus is the part of the status that both kinds of logical restore share.
type LogicalRestoreStatus struct {
	RestoreStatus `json:",inline"`

	// How far the restore is.
	// +kubebuilder:validation:Enum=Pending;ValidatingCompatibility;RestoringSecondaryStorage;RestoringPrimaryStorage;Completed;Failed
	Phase string `json:"phase,omitempty"`
	// Id of the backup in Camunda.
	BackupID int64 `json:"backupId,omitempty"`
	// The contract of the storage that is restored.
	Contract string `json:"contract,omitempty"`
}
