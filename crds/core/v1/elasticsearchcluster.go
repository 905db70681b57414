package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ElasticsearchCluster runs Elasticsearch through the ECK operator and writes
// a SecondaryStorageConfig for it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ElasticsearchCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state. Each field that is set replaces the preset's as a whole.
	// +kubebuilder:validation:XValidation:rule=`has(self.secondaryStorageConfig)`,message="secondaryStorageConfig is required",fieldPath=".secondaryStorageConfig"
	// +kubebuilder:validation:XValidation:rule=`!has(self.storageSize) || !has(oldSelf.storageSize) || !(type(self.storageSize) == int ? quantity("0").add(int(self.storageSize)) : quantity(self.storageSize)).isLessThan(type(oldSelf.storageSize) == int ? quantity("0").add(int(oldSelf.storageSize)) : quantity(oldSelf.storageSize))`,message="storageSize may not be shrunk",fieldPath=".storageSize"
	Spec ElasticsearchClusterSpec `json:"spec"`
	// The observed state.
	Status ElasticsearchClusterStatus `json:"status,omitzero"`
}

// ElasticsearchClusterList is a list of ElasticsearchCluster objects.
// +kubebuilder:object:root=true
type ElasticsearchClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ElasticsearchCluster `json:"items"`
}

// ElasticsearchClusterSpec describes an Elasticsearch cluster. Presets share it.
type ElasticsearchClusterSpec struct {
	// The ElasticsearchClusterPreset whose values apply wherever this spec is silent.
	PresetRef string `json:"presetRef,omitempty"`
	// The CamundaRelease that gives the version.
	ReleaseRef string `json:"releaseRef,omitempty"`
	// Elasticsearch version: 8.19 or later, or 9.2 or later. The release's if unset.
	Version Version `json:"version,omitempty"`
	// Number of nodes.
	// +kubebuilder:validation:Minimum=1
	Replicas *int32 `json:"replicas,omitempty"`
	// Compute resources of each node.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	Pod `json:",inline"`

	// Stops the nodes and keeps their volumes.
	Suspend bool `json:"suspend,omitempty"`
	// Size of each data volume. It can only grow.
	StorageSize *resource.Quantity `json:"storageSize,omitempty"`
	// StorageClass of the data volumes.
	StorageClassName *string `json:"storageClassName,omitempty"`
	// Whether the data volumes outlive the cluster. They are deleted with it if unset.
	PersistentVolumeClaimRetentionPolicy *VolumeRetention `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
	// Extra environment variables of the nodes.
	// +listType=atomic
	ExtraEnv []corev1.EnvVar `json:"extraEnv,omitempty"`
	// ConfigMaps and Secrets whose keys all become environment variables.
	// +listType=atomic
	ExtraEnvFrom []corev1.EnvFromSource `json:"extraEnvFrom,omitempty"`
	// ServiceAccount of the nodes.
	ServiceAccount *ServiceAccount `json:"serviceAccount,omitempty"`
	// Name of the SecondaryStorageConfig to write.
	SecondaryStorageConfig Ref `json:"secondaryStorageConfig,omitempty"`
	// The ObjectStorageConfig, in the same namespace, that holds snapshots.
	SnapshotStorageRef Ref `json:"snapshotStorageRef,omitempty"`
	// Secrets to load into the Elasticsearch keystore.
	// +listType=atomic
	SecureSettings []SecureSetting `json:"secureSettings,omitempty"`
	// How Prometheus gets the cluster's metrics.
	Monitoring *ElasticsearchMonitoring `json:"monitoring,omitempty"`
}

// SecureSetting loads a Secret into the Elasticsearch keystore.
type SecureSetting struct {
	// Name of the Secret, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	SecretName string `json:"secretName"`
	// The keys to load. All of them, under their own names, if empty.
	// +listType=atomic
	Entries []SecureSettingEntry `json:"entries,omitempty"`
}

// SecureSettingEntry loads one key of a Secret.
type SecureSettingEntry struct {
	// Key of the Secret.
	// +kubebuilder:validation:MinLength=1
	Key string `json:"key"`
	// Name of the setting in the keystore.
	// +kubebuilder:validation:MinLength=1
	Path string `json:"path"`
}

// ElasticsearchMonitoring says how Prometheus gets the metrics of Elasticsearch.
type ElasticsearchMonitoring struct {
	// The ServiceMonitor of the Prometheus operator.
	ServiceMonitor *Monitor `json:"serviceMonitor,omitempty"`
	// The pod that turns Elasticsearch's statistics into metrics.
	Exporter *MetricsExporter `json:"exporter,omitempty"`
}

// MetricsExporter configures the pod that serves metrics.
type MetricsExporter struct {
	// Image of the exporter.
	Image string `json:"image,omitempty"`
	// Compute resources of the exporter.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
}

// ElasticsearchClusterStatus is the observed state of an ElasticsearchCluster.
type ElasticsearchClusterStatus struct {
	CommonStatus `json:",inline"`

	// Elasticsearch version after the release is applied.
	Version string `json:"version,omitempty"`
	// The bound data volumes.
	// +listType=map
	// +listMapKey=name
	Volumes []Volume `json:"volumes,omitempty"`
	// The snapshot repository that is registered in Elasticsearch.
	SnapshotRepository string `json:"snapshotRepository,omitempty"`
}
