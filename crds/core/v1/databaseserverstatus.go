package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// DatabaseServerStatus is the observed state of a DatabaseServer.
type DatabaseServerStatus struct {
	CommonStatus `json:",inline"`

	// PostgreSQL major version that the server runs.
	Version string `json:"version,omitempty"`
	// Name of the CloudNativePG Cluster.
	Cluster string `json:"cluster,omitempty"`
	// Identifier of the server's data.
	SystemIdentifier string `json:"systemIdentifier,omitempty"`
	// The bound volumes.
	// +listType=map
	// +listMapKey=name
	Volumes []Volume `json:"volumes,omitempty"`
	// What the archive holds.
	Archive *ArchiveStatus `json:"archive,omitempty"`
	// The running or last recovery.
	Recovery *RecoveryStatus `json:"recovery,omitempty"`
}

// ArchiveStatus says which points in time a server's archives hold.
type ArchiveStatus struct {
	// Every archive that the server has written.
	// +listType=atomic
	History []ArchiveSpan `json:"history,omitempty"`
	// The last move of the archive to another place.
	Boundary *ArchiveBoundary `json:"boundary,omitempty"`
	// The earliest point that a recovery can reach.
	ReachableFrom *metav1.Time `json:"reachableFrom,omitempty"`
}

// ArchiveSpan is the stretch of time that one archive holds.
type ArchiveSpan struct {
	// Name of the server within the bucket.
	ServerName string `json:"serverName"`
	// The ObjectStorageConfig of the bucket.
	ObjectStorageRef string `json:"objectStorageRef,omitempty"`
	// Place of the archive in the bucket.
	Location string `json:"location,omitempty"`
	// Start of the stretch.
	From metav1.Time `json:"from"`
	// End of the stretch. Unset while the archive is written.
	To *metav1.Time `json:"to,omitempty"`
	// The point from which the archive may have gaps.
	UnverifiedFrom *metav1.Time `json:"unverifiedFrom,omitempty"`
}

// ArchiveBoundary is a move of the archive to another place.
type ArchiveBoundary struct {
	// When the archive moved.
	At metav1.Time `json:"at"`
	// The new place.
	Location string `json:"location"`
	// The ObjectStorageConfig of the new bucket.
	ObjectStorageRef string `json:"objectStorageRef,omitempty"`
}

// RecoveryStatus is the state of one recovery to a point in time.
type RecoveryStatus struct {
	// Id of the request.
	RequestID string `json:"requestID"`
	// The DatabaseServerConfig that carried the request.
	Contract string `json:"contract"`
	// The restore that asked, as namespace/name.
	RequestedBy string `json:"requestedBy"`
	// The point in time that was asked for.
	TargetTime string `json:"targetTime"`
	// The CloudNativePG Cluster that is recovered into.
	Cluster string `json:"cluster,omitempty"`
	// The CloudNativePG Cluster that it replaces.
	PreviousCluster string `json:"previousCluster,omitempty"`
	// How the recovery ended. Unset while it runs.
	Result RecoveryResult `json:"result,omitempty"`
	// Why it did not complete.
	Message string `json:"message,omitempty"`
	// When the recovery ended.
	CompletedAt *metav1.Time `json:"completedAt,omitempty"`
	// The archive that is read.
	Archive *RecoveryArchive `json:"archive,omitempty"`
}

// RecoveryArchive is the archive that a recovery reads.
type RecoveryArchive struct {
	// Name of the server within the bucket.
	ServerName string `json:"serverName"`
	// The ObjectStorageConfig of the bucket.
	ObjectStorageRef string `json:"objectStorageRef"`
	// Place of the archive in the bucket.
	Location string `json:"location,omitempty"`
	// Retention of the archive when the recovery began.
	RetentionPeriodDays int32 `json:"retentionPeriodDays,omitempty"`
	// Schedule of base backups when the recovery began.
	BaseBackupSchedule string `json:"baseBackupSchedule,omitempty"`
	// The cloud identity that reads the bucket.
	Identity *ArchiveIdentity `json:"identity,omitempty"`
}

// ArchiveIdentity binds pods to a cloud identity.
type ArchiveIdentity struct {
	// Annotations of the ServiceAccount.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Labels of the pods.
	PodLabels map[string]string `json:"podLabels,omitempty"`
}
