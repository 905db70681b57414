package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// DatabaseServerConfig is the contract for a database server.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.serverVersion`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type DatabaseServerConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec DatabaseServerConfigSpec `json:"spec"`
	// The observed state.
	Status DatabaseServerConfigStatus `json:"status,omitzero"`
}

// DatabaseServerConfigList is a list of DatabaseServerConfig objects.
// +kubebuilder:object:root=true
type DatabaseServerConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DatabaseServerConfig `json:"items"`
}

// DatabaseEngine is the product that a database server runs.
// +kubebuilder:validation:Enum=postgres
type DatabaseEngine string

// EnginePostgres is PostgreSQL.
const EnginePostgres DatabaseEngine = "postgres"

// DatabaseServerConfigSpec says how to administer a database server.
type DatabaseServerConfigSpec struct {
	// Product that the server runs.
	Engine DatabaseEngine `json:"engine"`
	// Host name or address of the server.
	// +kubebuilder:validation:MinLength=1
	Host string `json:"host"`
	// Port of the server.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port"`
	// A user that may create databases and roles.
	AdminCredentialsSecretRef LocalCredentialsRef `json:"adminCredentialsSecretRef"`
	// Whether and how the server can be recovered to a point in time.
	PITR *PITR `json:"pitr,omitempty"`
	// Asks the server's provider to recover it to a point in time.
	Recovery *RecoveryRequest `json:"recovery,omitempty"`
}

// PITR says whether and how a server can be recovered to a point in time.
// +kubebuilder:validation:XValidation:rule=`!self.enabled || self.?retentionPeriodDays.orValue(0) >= 1`,message="retentionPeriodDays of at least 1 is required when enabled is true",fieldPath=".retentionPeriodDays"
// +kubebuilder:validation:XValidation:rule=`self.enabled || self.recovery != "operator"`,message="recovery: operator requires enabled: true",fieldPath=".recovery"
type PITR struct {
	// Whether the server archives its log.
	// +kubebuilder:default=false
	Enabled bool `json:"enabled,omitempty"`
	// Days that the archive reaches back.
	// +kubebuilder:validation:Maximum=36500
	RetentionPeriodDays *int32 `json:"retentionPeriodDays,omitempty"`
	// Who recovers the server: its operator, on a request in spec.recovery, or someone else.
	// +kubebuilder:validation:Enum=operator;external
	// +kubebuilder:default=external
	Recovery string `json:"recovery,omitempty"`
	// The provider's answer to the last request.
	LastRecovery *RecoveryOutcome `json:"lastRecovery,omitempty"`
}

// RecoveryRequest asks for a recovery to a point in time.
type RecoveryRequest struct {
	// A lower-case UUID that tells this request from others.
	// +kubebuilder:validation:Pattern=`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`
	RequestID string `json:"requestID"`
	// The restore that asks, as namespace/name.
	// +kubebuilder:validation:MaxLength=507
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	RequestedBy string `json:"requestedBy"`
	// The point in time, in RFC 3339 with a zone.
	// +kubebuilder:validation:Format=date-time
	TargetTime string `json:"targetTime"`
}

// RecoveryResult is how a recovery ended.
// +kubebuilder:validation:Enum=Completed;Failed;Unavailable
type RecoveryResult string

// RecoveryOutcome answers a RecoveryRequest.
type RecoveryOutcome struct {
	RecoveryRequest `json:",inline"`

	// When the recovery ended.
	CompletedAt metav1.Time `json:"completedAt"`
	// How the recovery ended.
	Result RecoveryResult `json:"result"`
	// Why it did not complete.
	Message string `json:"message,omitempty"`
}

// DatabaseServerConfigStatus is what the last login to the server found.
type DatabaseServerConfigStatus struct {
	CommonStatus `json:",inline"`

	// Major version of the server.
	ServerVersion string `json:"serverVersion,omitempty"`
	// Identifier of the server's data, which is the same under every address.
	SystemIdentifier string `json:"systemIdentifier,omitempty"`
	// When the server last answered.
	ProbedAt *metav1.Time `json:"probedAt,omitempty"`
	// Host and port that answered.
	ProbedEndpoint string `json:"probedEndpoint,omitempty"`
	// Name of the Secret that was used.
	ProbedSecretName string `json:"probedSecretName,omitempty"`
	// Keys of the Secret that were used.
	ProbedSecretKeys string `json:"probedSecretKeys,omitempty"`
	// Resource version of the Secret that was used.
	ProbedSecretVersion string `json:"probedSecretVersion,omitempty"`
}
