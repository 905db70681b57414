package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// BackupStatus is the part of the status that both kinds of logical backup share.
type BackupStatus struct {
	CommonStatus `json:",inline"`

	// How far the backup is.
	// +kubebuilder:validation:Enum=Pending;Running;Completed;Failed
	Phase string `json:"phase,omitempty"`
	// Id of the backup in Camunda.
	BackupID int64 `json:"backupId,omitempty"`
	// UID of the cluster that is backed up.
	ClusterUID string `json:"clusterUID,omitempty"`
	// Camunda version that wrote the data.
	Version string `json:"version,omitempty"`
	// Hash of the brokers' configuration when the backup began.
	WorkloadConfigHash string `json:"workloadConfigHash,omitempty"`
	// Volume sizes that a restore needs.
	StorageSizes *StorageSizes `json:"storageSizes,omitempty"`
	// Why the backup failed.
	FailureMessage string `json:"failureMessage,omitempty"`
	// When the backup ended.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`
}

// StorageSizes holds the sizes of a cluster's volumes at the time of a backup.
type StorageSizes struct {
	// Size of an Elasticsearch volume.
	Elasticsearch *resource.Quantity `json:"elasticsearch,omitempty"`
	// Size of a broker's volume.
	Zeebe *resource.Quantity `json:"zeebe,omitempty"`
}
