package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// LogicalBackupElasticsearch is one backup of a CamundaCluster on Elasticsearch.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=logicalbackupelasticsearches,shortName=lbes
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Step",type=string,JSONPath=`.status.step`
// +kubebuilder:printcolumn:name="Backup ID",type=integer,JSONPath=`.status.backupId`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type LogicalBackupElasticsearch struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to do. It cannot change; create a new object to try again.
	// +kubebuilder:validation:XValidation:rule=`self == oldSelf`,message="spec is immutable: a backup is one-shot, retried by creating a new resource"
	Spec LogicalBackupElasticsearchSpec `json:"spec"`
	// The observed state.
	Status LogicalBackupElasticsearchStatus `json:"status,omitzero"`
}

// LogicalBackupElasticsearchList is a list of LogicalBackupElasticsearch objects.
// +kubebuilder:object:root=true
type LogicalBackupElasticsearchList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []LogicalBackupElasticsearch `json:"items"`
}

// LogicalBackupElasticsearchSpec names what is backed up.
type LogicalBackupElasticsearchSpec struct {
	// The CamundaCluster to back up.
	ClusterRef NameRef `json:"clusterRef"`
}

// LogicalBackupElasticsearchStatus is the progress of a backup.
type LogicalBackupElasticsearchStatus struct {
	BackupStatus `json:",inline"`

	// The step that runs.
	// +kubebuilder:validation:Enum=PauseExporting;BackupHistory;SnapshotRecords;BackupRuntime;ResumeExporting
	Step string `json:"step,omitempty"`
	// Number of partitions of the cluster.
	PartitionsCount int32 `json:"partitionsCount,omitempty"`
	// Snapshots that hold the web applications' indices.
	// +listType=atomic
	HistorySnapshots []string `json:"historySnapshots,omitempty"`
	// The snapshot repository.
	Repository string `json:"repository,omitempty"`
	// Reason of the Ready condition once the backup has ended.
	TerminalReason string `json:"terminalReason,omitempty"`
	// Why exporting could not be resumed.
	ResumeFailureMessage string `json:"resumeFailureMessage,omitempty"`
	// The backup of the web applications' indices.
	History *BackupPart `json:"history,omitempty"`
	// The snapshot of the exported records.
	Records *BackupPart `json:"records,omitempty"`
	// The backup of the brokers.
	Runtime *BackupPart `json:"runtime,omitempty"`
	// Where the data was read and written.
	Storage *BackupStorage `json:"storage,omitempty"`
	// When the history backup was asked for.
	HistoryRequestedTime *metav1.Time `json:"historyRequestedTime,omitempty"`
	// When the cluster accepted the history backup.
	HistoryAcceptedTime *metav1.Time `json:"historyAcceptedTime,omitempty"`
	// When the runtime backup was asked for.
	RuntimeRequestedTime *metav1.Time `json:"runtimeRequestedTime,omitempty"`
	// When the cluster accepted the runtime backup.
	RuntimeAcceptedTime *metav1.Time `json:"runtimeAcceptedTime,omitempty"`
	// Since when the cluster has not answered.
	UnreachableSince *metav1.Time `json:"unreachableSince,omitempty"`
	// When exporting was first asked to resume.
	ResumeStartedTime *metav1.Time `json:"resumeStartedTime,omitempty"`
	// When exporting was last asked to resume.
	LastResumeAttemptTime *metav1.Time `json:"lastResumeAttemptTime,omitempty"`
}

// BackupPart is the progress of one part of a backup.
type BackupPart struct {
	// How far the part is.
	// +kubebuilder:validation:Enum=Pending;InProgress;Completed;Failed
	State string `json:"state,omitempty"`
	// Why the part failed.
	FailureReason string `json:"failureReason,omitempty"`
}

// BackupStorage records the storage that a backup began with.
type BackupStorage struct {
	// The SecondaryStorageConfig that was read.
	SecondaryStorageConfig string `json:"secondaryStorageConfig"`
	// URL of Elasticsearch.
	Endpoint string `json:"endpoint"`
	// The ObjectStorageConfig that was written.
	BucketRef string `json:"bucketRef"`
	// Place of the backup in the bucket.
	BucketLocation string `json:"bucketLocation"`
}
