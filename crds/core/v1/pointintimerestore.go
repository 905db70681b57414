package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// PointInTimeRestore takes a CamundaCluster on a relational database back to a point in time.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=pointintimerestores,shortName=pitr
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.spec.clusterRef.name`
// +kubebuilder:printcolumn:name="Timestamp",type=string,JSONPath=`.spec.timestamp`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type PointInTimeRestore struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to do. It cannot change; create a new object to try again.
	// +kubebuilder:validation:XValidation:rule=`self == oldSelf`,message="spec is immutable: a restore is one-shot, retried by creating a new resource"
	Spec PointInTimeRestoreSpec `json:"spec"`
	// The observed state.
	Status PointInTimeRestoreStatus `json:"status,omitzero"`
}

// PointInTimeRestoreList is a list of PointInTimeRestore objects.
// +kubebuilder:object:root=true
type PointInTimeRestoreList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PointInTimeRestore `json:"items"`
}

// PointInTimeRestoreSpec names a cluster and a point in time.
type PointInTimeRestoreSpec struct {
	// The CamundaCluster whose data is replaced.
	ClusterRef NameRef `json:"clusterRef"`
	// The point in time, in RFC 3339.
	Timestamp metav1.Time `json:"timestamp"`
}

// PointInTimeRestoreStatus is the progress of a restore.
type PointInTimeRestoreStatus struct {
	RestoreStatus `json:",inline"`

	// How far the restore is.
	// +kubebuilder:validation:Enum=Pending;RestoringDatabase;ValidatingDatabaseState;RestoringPrimaryStorage;Completed;Failed
	Phase string `json:"phase,omitempty"`
	// How far each partition had exported in the restored database.
	// +listType=map
	// +listMapKey=partitionId
	ObservedPositions []ExporterPosition `json:"observedPositions,omitempty"`
	// The storage that the restore began with.
	Storage *RestoreStorage `json:"storage,omitempty"`
}

// ExporterPosition says how far one partition has exported.
type ExporterPosition struct {
	// Id of the partition.
	PartitionID int32 `json:"partitionId"`
	// When the partition last exported.
	LastUpdated metav1.Time `json:"lastUpdated"`
}

// RestoreStorage records the storage that a restore began with.
type RestoreStorage struct {
	// Name of the SecondaryStorageConfig.
	SecondaryStorageConfig string `json:"secondaryStorageConfig"`
	// UID of the SecondaryStorageConfig.
	SecondaryStorageConfigUID types.UID `json:"secondaryStorageConfigUID,omitempty"`
	// Name of the DatabaseConfig.
	DatabaseConfig string `json:"databaseConfig"`
	// UID of the DatabaseConfig.
	DatabaseConfigUID types.UID `json:"databaseConfigUID,omitempty"`
	// Name of the DatabaseServerConfig.
	DatabaseServerConfig string `json:"databaseServerConfig"`
	// UID of the DatabaseServerConfig.
	DatabaseServerConfigUID types.UID `json:"databaseServerConfigUID,omitempty"`
	// Name of the database.
	DatabaseName string `json:"databaseName"`
	// Host and port of the server.
	Endpoint string `json:"endpoint"`
	// Identifier of the server's data.
	SystemIdentifier string `json:"systemIdentifier"`
}
