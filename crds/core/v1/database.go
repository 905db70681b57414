package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Database creates a logical database and its roles on a PostgreSQL server and
// writes a DatabaseConfig for it. Deleting it drops nothing.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Database",type=string,JSONPath=`.spec.databaseName`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec DatabaseSpec `json:"spec"`
	// The observed state.
	Status DatabaseStatus `json:"status,omitzero"`
}

// DatabaseList is a list of Database objects.
// +kubebuilder:object:root=true
type DatabaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Database `json:"items"`
}

// DatabaseSpec describes a logical database.
type DatabaseSpec struct {
	// The DatabaseServerConfig, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	ServerRef string `json:"serverRef"`
	// Name of the database and of the role that owns it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z_][a-z0-9_]*$`
	DatabaseName string `json:"databaseName"`
	// The Secret of the role that owns the database.
	ApplicationCredentials ApplicationCredentials `json:"applicationCredentials,omitzero"`
	// The role for backups and its Secret.
	BackupCredentials BackupCredentials `json:"backupCredentials,omitzero"`
	// Name of the DatabaseConfig to write. This object's name if unset.
	DatabaseConfig Ref `json:"databaseConfig,omitempty"`
	// Name of a SecondaryStorageConfig to write. None if unset.
	SecondaryStorageConfig Ref `json:"secondaryStorageConfig,omitempty"`
}

// ApplicationCredentials names the Secret of the role that owns a database.
type ApplicationCredentials struct {
	// Name of the Secret. <name>-credentials if unset.
	SecretName string `json:"secretName,omitempty"`
}

// BackupCredentials configures the role that backs a database up.
type BackupCredentials struct {
	// Creates no such role.
	Disabled bool `json:"disabled,omitempty"`
	// Name of the Secret. <name>-backup-credentials if unset.
	SecretName string `json:"secretName,omitempty"`
}

// DatabaseStatus is the observed state of a Database.
type DatabaseStatus struct {
	CommonStatus `json:",inline"`

	// The server's identifier and the database's name. One Database owns each such key.
	CollisionKey string `json:"collisionKey,omitempty"`
}
