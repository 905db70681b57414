package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Env adds environment variables to a container.
type Env struct {
	// Extra environment variables. One of the same name as a generated variable replaces it.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=4096
	// +kubebuilder:validation:items:XValidation:rule=`!has(self.valueFrom) || self.?value.orValue("") == ""`,message="an extraEnv entry sets value or valueFrom, never both"
	ExtraEnv []corev1.EnvVar `json:"extraEnv,omitempty"`
	// ConfigMaps and Secrets whose keys all become environment variables.
	// +listType=atomic
	ExtraEnvFrom []corev1.EnvFromSource `json:"extraEnvFrom,omitempty"`
}

// Pod holds the metadata and the placement of pods.
type Pod struct {
	// Extra labels of the pods.
	PodLabels map[string]string `json:"podLabels,omitempty"`
	// Extra annotations of the pods.
	PodAnnotations map[string]string `json:"podAnnotations,omitempty"`
	// Where the pods may run. It replaces an inherited block as a whole.
	Scheduling *Scheduling `json:"scheduling,omitempty"`
}

// Scheduling says where pods may run.
type Scheduling struct {
	// Nodes that the pods need or prefer.
	NodeAffinity *corev1.NodeAffinity `json:"nodeAffinity,omitempty"`
	// Pods that these pods need or prefer as neighbours.
	PodAffinity *corev1.PodAffinity `json:"podAffinity,omitempty"`
	// Node taints that the pods tolerate.
	// +listType=atomic
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}

// Workload sizes and places the pods of one component.
type Workload struct {
	// Number of pods. One if unset.
	// +kubebuilder:validation:Minimum=0
	Replicas *int32 `json:"replicas,omitempty"`
	// Compute resources of each pod.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	Env `json:",inline"`
	Pod `json:",inline"`
}

// OptimizeImporter is the workload that imports a cluster's records into Optimize.
// +kubebuilder:validation:XValidation:rule=`!has(self.replicas) || self.replicas <= 1`,message="importer.replicas must be 0 or 1: Optimize supports one active importer",fieldPath=".replicas"
type OptimizeImporter struct {
	Workload `json:",inline"`
}

// ServiceAccount says which ServiceAccount pods run as.
type ServiceAccount struct {
	// Name of the ServiceAccount. Derived from the owner's name if unset.
	Name Ref `json:"name,omitempty"`
	// Whether the ServiceAccount is created for you. True if unset; false uses one that exists.
	Create *bool `json:"create,omitempty"`
	// Annotations of a created ServiceAccount, such as the binding to a cloud identity.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Monitoring configures how Prometheus finds the workloads.
type Monitoring struct {
	// The ServiceMonitor of the Prometheus operator.
	ServiceMonitor *Monitor `json:"serviceMonitor,omitempty"`
}

// Monitor asks for a scrape object of the Prometheus operator.
type Monitor struct {
	// Whether the object is wanted.
	Enabled bool `json:"enabled,omitempty"`
	// Extra labels of the object.
	Labels map[string]string `json:"labels,omitempty"`
	// Extra annotations of the object.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// VolumePolicy says what becomes of a volume.
// +kubebuilder:validation:Enum=Retain;Delete
type VolumePolicy string

// The volume policies.
const (
	VolumeRetain VolumePolicy = "Retain"
	VolumeDelete VolumePolicy = "Delete"
)

// VolumeRetention says whether data volumes outlive their owner.
type VolumeRetention struct {
	// What becomes of the volumes when their owner is deleted.
	// +kubebuilder:default=Delete
	WhenDeleted VolumePolicy `json:"whenDeleted,omitempty"`
}

// RetainedBackups says how many finished backups a schedule keeps.
type RetainedBackups struct {
	// Number of completed backups to keep.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:default=7
	Completed *int32 `json:"completed,omitempty"`
	// Number of failed backups to keep.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:default=3
	Failed *int32 `json:"failed,omitempty"`
}

// DumpPod configures the pod that dumps a relational database.
type DumpPod struct {
	// Compute resources of the pod.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// Extra environment variables.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=4096
	ExtraEnv []corev1.EnvVar `json:"extraEnv,omitempty"`
	// ConfigMaps and Secrets whose keys all become environment variables.
	// +listType=atomic
	ExtraEnvFrom []corev1.EnvFromSource `json:"extraEnvFrom,omitempty"`

	Pod `json:",inline"`

	// The volume that holds the dump until it is uploaded.
	ScratchVolume *ScratchVolume `json:"scratchVolume,omitempty"`
	// Seconds after which the dump fails.
	// +kubebuilder:validation:Minimum=1
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`
}

// ScratchVolume is temporary space for one pod.
// +kubebuilder:validation:XValidation:rule=`!has(self.storageClassName) || has(self.sizeLimit)`,message="a scratch volume with a storage class needs a sizeLimit to request",fieldPath=".sizeLimit"
type ScratchVolume struct {
	// Size of the volume.
	SizeLimit *resource.Quantity `json:"sizeLimit,omitempty"`
	// StorageClass to request the volume from. The node's own disk if unset.
	StorageClassName *string `json:"storageClassName,omitempty"`
}
