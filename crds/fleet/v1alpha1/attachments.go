package v1alpha1

import core "github.com/fleetgate/fleetgate/crds/core/v1"

// Attachments are the features that a claim orders with its cluster.
type Attachments struct {
	// A CamundaOptimize for the cluster.
	// +optional
	Optimize *OptimizeAttachment `json:"optimize,omitempty"`

	// A BackupSchedule for the cluster.
	// +optional
	BackupSchedule *BackupScheduleAttachment `json:"backupSchedule,omitempty"`
}

// OptimizeAttachment is the part of a CamundaOptimize that a claim can set.
type OptimizeAttachment struct {
	// The ManagementAuthConfig that Optimize signs users in with.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ManagementAuthConfigRef string `json:"managementAuthConfigRef"`

	// The URL at which browsers reach Optimize. Leave it unset if the claim selects an access option.
	// +optional
	ExternalURL core.OptimizeURL `json:"externalUrl,omitempty"`

	// The web application.
	// +optional
	Webapp *core.Workload `json:"webapp,omitempty"`

	// The importer, of which at most one runs.
	// +optional
	Importer *core.OptimizeImporter `json:"importer,omitempty"`

	// The number of replicas of each Optimize index.
	// +optional
	// +kubebuilder:validation:Minimum=0
	IndexReplicas *int32 `json:"indexReplicas,omitempty"`

	// How Prometheus finds Optimize.
	// +optional
	Monitoring *core.Monitoring `json:"monitoring,omitempty"`
}

// BackupScheduleAttachment is the part of a BackupSchedule that a claim can set.
type BackupScheduleAttachment struct {
	// When to back up, as five cron fields in UTC.
	Schedule core.CronSchedule `json:"schedule"`

	// How many backups to keep.
	// +optional
	Retained *core.RetainedBackups `json:"retained,omitempty"`
}
