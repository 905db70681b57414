package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DatabaseServer runs PostgreSQL through the CloudNativePG operator and writes
// a DatabaseServerConfig for it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || self.metadata.name.matches("^[a-z]([-a-z0-9]{0,44}[a-z0-9])?$")`,message="metadata.name must be a DNS-1035 label of at most 46 characters, because it names the CloudNativePG cluster of the server",fieldPath=".metadata.name",optionalOldSelf=true
type DatabaseServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state. Each field that is set replaces the preset's as a whole.
	// +kubebuilder:validation:XValidation:rule=`has(self.databaseServerConfig)`,message="databaseServerConfig is required",fieldPath=".databaseServerConfig"
	// +kubebuilder:validation:XValidation:rule=`!has(self.storageSize) || !has(oldSelf.storageSize) || !(type(self.storageSize) == int ? quantity("0").add(int(self.storageSize)) : quantity(self.storageSize)).isLessThan(type(oldSelf.storageSize) == int ? quantity("0").add(int(oldSelf.storageSize)) : quantity(oldSelf.storageSize))`,message="storageSize may not be shrunk",fieldPath=".storageSize"
	// +kubebuilder:validation:XValidation:rule=`!has(self.walStorageSize) || !has(oldSelf.walStorageSize) || !(type(self.walStorageSize) == int ? quantity("0").add(int(self.walStorageSize)) : quantity(self.walStorageSize)).isLessThan(type(oldSelf.walStorageSize) == int ? quantity("0").add(int(oldSelf.walStorageSize)) : quantity(oldSelf.walStorageSize))`,message="walStorageSize may not be shrunk",fieldPath=".walStorageSize"
	Spec DatabaseServerSpec `json:"spec"`
	// The observed state.
	Status DatabaseServerStatus `json:"status,omitzero"`
}

// DatabaseServerList is a list of DatabaseServer objects.
// +kubebuilder:object:root=true
type DatabaseServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DatabaseServer `json:"items"`
}

// DatabaseServerSpec describes a PostgreSQL server. Presets share it.
type DatabaseServerSpec struct {
	// The DatabaseServerPreset whose values apply wherever this spec is silent.
	PresetRef string `json:"presetRef,omitempty"`
	// The CamundaRelease that gives the version.
	ReleaseRef string `json:"releaseRef,omitempty"`
	// The CamundaPlatformConfig that gives the image repository.
	PlatformConfigRef Ref `json:"platformConfigRef,omitempty"`
	// PostgreSQL major version, 14 or later. The release's if unset. A running server keeps its own.
	Version MajorVersion `json:"version,omitempty"`
	// Number of instances, the primary included. One if unset.
	// +kubebuilder:validation:Minimum=1
	Instances *int32 `json:"instances,omitempty"`
	// Compute resources of each instance.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// Size of each data volume. It can only grow.
	StorageSize *resource.Quantity `json:"storageSize,omitempty"`
	// Size of a separate volume for the write-ahead log. It can only grow.
	WALStorageSize *resource.Quantity `json:"walStorageSize,omitempty"`
	// StorageClass of the volumes.
	StorageClassName *string `json:"storageClassName,omitempty"`
	// ServiceAccount of the instances.
	ServiceAccount *DatabaseServerAccount `json:"serviceAccount,omitempty"`

	Pod `json:",inline"`

	// Name of the DatabaseServerConfig to write.
	DatabaseServerConfig Ref `json:"databaseServerConfig,omitempty"`
	// Stops the instances and keeps their volumes.
	Suspend bool `json:"suspend,omitempty"`
	// How Prometheus finds the instances.
	Monitoring *DatabaseServerMonitoring `json:"monitoring,omitempty"`
	// Where base backups and the write-ahead log are archived.
	Archive *DatabaseArchive `json:"archive,omitempty"`
}

// DatabaseServerAccount configures the ServiceAccount of a server's instances.
type DatabaseServerAccount struct {
	// Annotations of the ServiceAccount, such as the binding to a cloud identity.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// DatabaseServerMonitoring says how Prometheus finds a server's instances.
type DatabaseServerMonitoring struct {
	// The PodMonitor of the Prometheus operator.
	PodMonitor *PodMonitor `json:"podMonitor,omitempty"`
}

// PodMonitor asks for a PodMonitor of the Prometheus operator.
type PodMonitor struct {
	Monitor `json:",inline"`

	// Time between scrapes, as a Prometheus duration such as 30s.
	// +kubebuilder:validation:Pattern=`^(0|([0-9]+y)?([0-9]+w)?([0-9]+d)?([0-9]+h)?([0-9]+m)?([0-9]+s)?([0-9]+ms)?)$`
	Interval string `json:"interval,omitempty"`
}

// DatabaseArchive says where and for how long a server is archived.
type DatabaseArchive struct {
	// The ObjectStorageConfig, in the same namespace.
	ObjectStorageRef Ref `json:"objectStorageRef"`
	// Days that the archive reaches back.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=36500
	RetentionPeriodDays int32 `json:"retentionPeriodDays"`
	// When base backups are taken: six cron fields, seconds first, or a
	// descriptor such as @daily or @every 6h.
	// +kubebuilder:default="0 0 2 * * *"
	// +kubebuilder:validation:Pattern=`^\s*((([*?]|[0-5]?[0-9](-[0-5]?[0-9])?)(/[1-9][0-9]{0,2})?(,([*?]|[0-5]?[0-9](-[0-5]?[0-9])?)(/[1-9][0-9]{0,2})?)*\s+){2}([*?]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[1-9][0-9]{0,2})?(,([*?]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[1-9][0-9]{0,2})?)*\s+([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[1-9][0-9]{0,2})?(,([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[1-9][0-9]{0,2})?)*\s+([*?]|(0?[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(-(0?[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)))?)(/[1-9][0-9]{0,2})?(,([*?]|(0?[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(-(0?[1-9]|1[0-2]|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)))?)(/[1-9][0-9]{0,2})?)*\s+([*?]|([0-6]|(?i:sun|mon|tue|wed|thu|fri|sat))(-([0-6]|(?i:sun|mon|tue|wed|thu|fri|sat)))?)(/[1-9][0-9]{0,2})?(,([*?]|([0-6]|(?i:sun|mon|tue|wed|thu|fri|sat))(-([0-6]|(?i:sun|mon|tue|wed|thu|fri|sat)))?)(/[1-9][0-9]{0,2})?)*|@(yearly|annually|monthly|weekly|daily|midnight|hourly)|@every ([0-9]+(\.[0-9]+)?[hms])+)\s*$`
	BaseBackupSchedule string `json:"baseBackupSchedule,omitempty"`
}
