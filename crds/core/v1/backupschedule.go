package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BackupSchedule creates logical backups of a CamundaCluster and removes old ones.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Schedule",type=string,JSONPath=`.spec.schedule`
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.spec.clusterRef.name`,priority=1
// +kubebuilder:printcolumn:name="Last schedule",type=date,JSONPath=`.status.lastScheduleTime`,priority=1
// +kubebuilder:printcolumn:name="Last backup",type=string,JSONPath=`.status.lastBackupName`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type BackupSchedule struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec BackupScheduleSpec `json:"spec"`
	// The observed state.
	Status BackupScheduleStatus `json:"status,omitzero"`
}

// BackupScheduleList is a list of BackupSchedule objects.
// +kubebuilder:object:root=true
type BackupScheduleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []BackupSchedule `json:"items"`
}

// BackupScheduleSpec says when backups are taken and how many are kept.
type BackupScheduleSpec struct {
	// The CamundaCluster to back up.
	ClusterRef NameRef `json:"clusterRef"`
	// When backups are taken: five cron fields, in UTC.
	Schedule CronSchedule `json:"schedule"`
	// How many finished backups are kept.
	// +kubebuilder:default={}
	Retained *RetainedBackups `json:"retained,omitempty"`
}

// BackupScheduleStatus is the observed state of a BackupSchedule.
type BackupScheduleStatus struct {
	CommonStatus `json:",inline"`

	// When the schedule last came due.
	LastScheduleTime *metav1.Time `json:"lastScheduleTime,omitempty"`
	// The backup that was created last.
	LastBackupName string `json:"lastBackupName,omitempty"`
}
