package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// DatabaseConfig is the contract for one logical database.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type DatabaseConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec DatabaseConfigSpec `json:"spec"`
	// The observed state.
	Status DatabaseConfigStatus `json:"status,omitzero"`
}

// DatabaseConfigList is a list of DatabaseConfig objects.
// +kubebuilder:object:root=true
type DatabaseConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DatabaseConfig `json:"items"`
}

// DatabaseConfigSpec says how to log in to a logical database.
type DatabaseConfigSpec struct {
	// The DatabaseServerConfig, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	ServerRef string `json:"serverRef"`
	// Name of the database.
	// +kubebuilder:validation:MinLength=1
	DatabaseName string `json:"databaseName"`
	// The user that applications log in as.
	CredentialsSecretRef LocalCredentialsRef `json:"credentialsSecretRef"`
	// The user that backups and restores log in as.
	BackupCredentialsSecretRef *LocalCredentialsRef `json:"backupCredentialsSecretRef,omitempty"`
}

// DatabaseConfigStatus is the observed state of a DatabaseConfig.
type DatabaseConfigStatus struct {
	CommonStatus `json:",inline"`
}
