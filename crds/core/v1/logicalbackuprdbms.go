package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// LogicalBackupRDBMS is one backup of a CamundaCluster on a relational database.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=logicalbackuprdbmses,shortName=lbrdbms
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Step",type=string,JSONPath=`.status.step`
// +kubebuilder:printcolumn:name="Backup ID",type=integer,JSONPath=`.status.backupId`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type LogicalBackupRDBMS struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to do. It cannot change; create a new object to try again.
	// +kubebuilder:validation:XValidation:rule=`self == oldSelf`,message="spec is immutable; retry a backup with a new CR"
	Spec LogicalBackupRDBMSSpec `json:"spec"`
	// The observed state.
	Status LogicalBackupRDBMSStatus `json:"status,omitzero"`
}

// LogicalBackupRDBMSList is a list of LogicalBackupRDBMS objects.
// +kubebuilder:object:root=true
type LogicalBackupRDBMSList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []LogicalBackupRDBMS `json:"items"`
}

// LogicalBackupRDBMSSpec names what is backed up, and how.
type LogicalBackupRDBMSSpec struct {
	// The CamundaCluster to back up.
	ClusterRef NameRef `json:"clusterRef"`
	// The pod that dumps the database. The cluster's backup.dump if unset.
	// +kubebuilder:validation:XValidation:rule=`!has(self.extraEnv) || !self.extraEnv.exists(v, v.name.startsWith("PG") || v.name.startsWith("UPLOAD_"))`,message="the extraEnv of a backup cannot name a PG* or UPLOAD_* variable",fieldPath=".extraEnv"
	Dump *DumpPod `json:"dump,omitempty"`
}

// LogicalBackupRDBMSStatus is the progress of a backup.
type LogicalBackupRDBMSStatus struct {
	BackupStatus `json:",inline"`

	// The step that runs.
	// +kubebuilder:validation:Enum=Dumping;ZeebeBackup
	Step string `json:"step,omitempty"`
	// The Job that dumps the database.
	JobName string `json:"jobName,omitempty"`
	// Key of the dump in the bucket.
	ObjectKey string `json:"objectKey,omitempty"`
	// The ObjectStorageConfig that was written.
	BucketRef string `json:"bucketRef,omitempty"`
	// Place of the backup in the bucket.
	BucketLocation string `json:"bucketLocation,omitempty"`
	// Generation of the ObjectStorageConfig when the backup began.
	BucketGeneration int64 `json:"bucketGeneration,omitempty"`
	// Id of the brokers' backup.
	ZeebeBackupID int64 `json:"zeebeBackupId,omitempty"`
	// When the brokers' backup was asked for.
	ZeebeBackupRequestedAt *metav1.Time `json:"zeebeBackupRequestedAt,omitempty"`
	// Since when a step has kept failing.
	FirstFailedAt *metav1.Time `json:"firstFailedAt,omitempty"`
}
