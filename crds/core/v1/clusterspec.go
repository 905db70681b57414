package v1

import "k8s.io/apimachinery/pkg/api/resource"

// ClusterSpec describes a Camunda orchestration cluster. Clusters, presets and
// claims share it, so each of them adds its own demands.
type ClusterSpec struct {
	// The CamundaPlatformConfig that gives authentication, licence and image repositories.
	PlatformConfigRef Ref `json:"platformConfigRef,omitempty"`
	// The CamundaClusterPreset whose values apply wherever this spec is silent.
	PresetRef string `json:"presetRef,omitempty"`
	// The CamundaRelease that gives versions, image pins and environment variables.
	ReleaseRef string `json:"releaseRef,omitempty"`
	// Camunda version, 8.9.0 or later. The release's if unset.
	Version Version `json:"version,omitempty"`
	// Address under which browsers reach the cluster.
	ExternalURL string `json:"externalUrl,omitempty"`
	// ServiceAccount of every process but Connectors.
	ServiceAccount *ServiceAccount `json:"serviceAccount,omitempty"`
	// The SecondaryStorageConfig, in the same namespace, that the cluster exports to.
	StorageRef string `json:"storageRef,omitempty"`
	// The ObjectStorageConfig, in the same namespace, that holds backups.
	BackupStorageRef string `json:"backupStorageRef,omitempty"`
	// The ObjectStorageConfig, in the same namespace, that holds documents.
	DocumentStorageRef string `json:"documentStorageRef,omitempty"`
	// Replicas of each Elasticsearch index. If unset: 0 on one node, 1 on more.
	// +kubebuilder:validation:Minimum=0
	IndexReplicas *int32 `json:"indexReplicas,omitempty"`
	// Scales every workload to zero and keeps the volumes.
	Suspend bool `json:"suspend,omitempty"`
	// Stops all writes for this cluster, its status included. The workloads keep running.
	Pause bool `json:"pause,omitempty"`

	Env `json:",inline"`
	Pod `json:",inline"`

	// How Prometheus finds the workloads.
	Monitoring *Monitoring `json:"monitoring,omitempty"`
	// The cluster's own OIDC client and its first administrators.
	Auth ClusterAuth `json:"auth,omitzero"`
	// The brokers.
	Zeebe Zeebe `json:"zeebe,omitzero"`
	// The gateway. Standalone if its mode is unset; Embedded runs it in the brokers.
	Gateway Component `json:"gateway,omitzero"`
	// Operate. Embedded in the gateway's process if its mode is unset.
	Operate Component `json:"operate,omitzero"`
	// Tasklist. Embedded in the gateway's process if its mode is unset.
	Tasklist Component `json:"tasklist,omitzero"`
	// Admin. Embedded in the gateway's process if its mode is unset.
	Admin Component `json:"admin,omitzero"`
	// The Connectors runtime. Off unless enabled.
	Connectors Connectors `json:"connectors,omitzero"`
	// How a cluster on a relational database is backed up.
	Backup ClusterBackup `json:"backup,omitzero"`
}

// ClusterAuth overrides the platform's OIDC client and names the first administrators.
// +kubebuilder:validation:XValidation:rule=`self.?clientId.orValue("") == "" || has(self.clientSecretRef)`,message="auth.clientId requires auth.clientSecretRef: name the Secret key that holds the secret of that client",fieldPath=".clientSecretRef"
type ClusterAuth struct {
	// OIDC client of this cluster. The platform's if unset.
	ClientID string `json:"clientId,omitempty"`
	// Audience that tokens must carry. The client id if unset.
	Audience string `json:"audience,omitempty"`
	// Secret of the OIDC client, in the cluster's namespace.
	ClientSecretRef *LocalSecretKeyRef `json:"clientSecretRef,omitempty"`
	// Who gets the admin role under OIDC. It replaces a preset's block as a whole.
	Admin *OIDCAdmins `json:"admin,omitempty"`
	// The admin user under basic authentication. It replaces a preset's block as a whole.
	Basic *BasicAdmin `json:"basic,omitempty"`
}

// OIDCAdmins lists the members of the admin role.
type OIDCAdmins struct {
	// Values of the user name claim.
	// +listType=atomic
	// +kubebuilder:validation:items:MinLength=1
	Users []string `json:"users,omitempty"`
	// Values of the client id claim.
	// +listType=atomic
	// +kubebuilder:validation:items:MinLength=1
	Clients []string `json:"clients,omitempty"`
	// Rules that give the role to every token with a certain claim.
	// +listType=atomic
	MappingRules []MappingRule `json:"mappingRules,omitempty"`
}

// MappingRule matches the tokens in which one claim has one value.
type MappingRule struct {
	// Id of the rule in Camunda.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	ID string `json:"id"`
	// Name of the claim.
	// +kubebuilder:validation:MinLength=1
	ClaimName string `json:"claimName"`
	// Value that the claim must have.
	// +kubebuilder:validation:MinLength=1
	ClaimValue string `json:"claimValue"`
}

// BasicAdmin configures the generated admin user.
type BasicAdmin struct {
	// Email address of the user. admin@example.com if unset.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([^@\s]+@[^@\s]+\.[^@\s]+)?$`
	AdminEmail string `json:"adminEmail,omitempty"`
	// Each new value asks for a new password.
	// +kubebuilder:validation:MaxLength=253
	PasswordRotation string `json:"passwordRotation,omitempty"`
}

// Zeebe configures the brokers.
type Zeebe struct {
	Workload `json:",inline"`

	// Number of partitions. One if unset. A cluster cannot lower it.
	// +kubebuilder:validation:Minimum=1
	Partitions *int32 `json:"partitions,omitempty"`
	// Copies of each partition, at most the number of brokers. One if unset.
	// +kubebuilder:validation:Minimum=1
	ReplicationFactor *int32 `json:"replicationFactor,omitempty"`
	// StorageClass of the data volumes. Fixed when a cluster is created.
	// +kubebuilder:validation:MaxLength=253
	StorageClassName *string `json:"storageClassName,omitempty"`
	// Size of each data volume. 10Gi if unset. A cluster can only grow it.
	StorageSize *resource.Quantity `json:"storageSize,omitempty"`
	// Whether the data volumes outlive the cluster. They are deleted with it if unset.
	PersistentVolumeClaimRetentionPolicy *VolumeRetention `json:"persistentVolumeClaimRetentionPolicy,omitempty"`
}

// ComponentMode says whether a component has pods of its own.
// +kubebuilder:validation:Enum=Standalone;Embedded
type ComponentMode string

// The modes of a component.
const (
	ModeStandalone ComponentMode = "Standalone"
	ModeEmbedded   ComponentMode = "Embedded"
)

// Component configures the gateway or a web application.
type Component struct {
	// Standalone runs a Deployment; Embedded runs inside another component's process.
	Mode ComponentMode `json:"mode,omitempty"`

	Workload `json:",inline"`
}

// Connectors configures the Connectors runtime.
type Connectors struct {
	// Whether the runtime runs.
	Enabled *bool `json:"enabled,omitempty"`
	// Version of the Connectors bundle. The release's if unset.
	Version Version `json:"version,omitempty"`
	// ServiceAccount of the runtime, which never shares the cluster's.
	ServiceAccount *ServiceAccount `json:"serviceAccount,omitempty"`

	Workload `json:",inline"`
}

// ClusterBackup configures the backups of a cluster on a relational database.
type ClusterBackup struct {
	// The backups that the brokers take on their own.
	PrimaryStorage PrimaryStorageBackup `json:"primaryStorage,omitzero"`
	// The pod that dumps the database for a LogicalBackupRDBMS.
	Dump *ClusterDump `json:"dump,omitempty"`
}

// PrimaryStorageBackup configures the backups that the brokers take on their own.
type PrimaryStorageBackup struct {
	// Whether the log is kept until a backup holds it. True if unset.
	Continuous *bool `json:"continuous,omitempty"`
	// When backups are taken: an ISO 8601 duration, a cron expression or none. PT1H if unset.
	// +kubebuilder:validation:MinLength=1
	Schedule string `json:"schedule,omitempty"`
	// Time between the points that a restore can reach. PT15M if unset.
	CheckpointInterval ISODuration `json:"checkpointInterval,omitempty"`
	// How long backups are kept.
	Retention BackupRetention `json:"retention,omitzero"`
}

// BackupRetention says how long the brokers keep their backups.
type BackupRetention struct {
	// Age up to which backups are kept. P7D if unset.
	Window ISODuration `json:"window,omitempty"`
	// When older backups are removed. PT1H if unset.
	// +kubebuilder:validation:MinLength=1
	CleanupSchedule string `json:"cleanupSchedule,omitempty"`
}

// ClusterDump is a cluster's default for the pod that dumps its database.
type ClusterDump struct {
	DumpPod `json:",inline"`

	// Image that holds pg_dump.
	PostgresImage string `json:"postgresImage,omitempty"`
}
