package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// SecondaryStorageConfig is the contract for the Elasticsearch cluster or the
// relational database that a CamundaCluster exports to.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type SecondaryStorageConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec SecondaryStorageConfigSpec `json:"spec"`
	// The observed state.
	Status SecondaryStorageConfigStatus `json:"status,omitzero"`
}

// SecondaryStorageConfigList is a list of SecondaryStorageConfig objects.
// +kubebuilder:object:root=true
type SecondaryStorageConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SecondaryStorageConfig `json:"items"`
}

// SecondaryStorageType is the kind of backend that a cluster exports to.
// +kubebuilder:validation:Enum=elasticsearch;rdbms
type SecondaryStorageType string

// The kinds of secondary storage.
const (
	StorageElasticsearch SecondaryStorageType = "elasticsearch"
	StorageRDBMS         SecondaryStorageType = "rdbms"
)

// SecondaryStorageConfigSpec says how to reach a secondary storage.
// +kubebuilder:validation:XValidation:rule=`has(self.elasticsearch) == (self.type == "elasticsearch") && has(self.rdbms) == (self.type == "rdbms")`,message="exactly the block matching spec.type must be set"
type SecondaryStorageConfigSpec struct {
	// Kind of backend. Set the block of the same name, and no other.
	Type SecondaryStorageType `json:"type"`
	// An Elasticsearch cluster.
	Elasticsearch *ElasticsearchStorage `json:"elasticsearch,omitempty"`
	// A relational database.
	RDBMS *RDBMSStorage `json:"rdbms,omitempty"`
}

// ElasticsearchStorage says how to reach an Elasticsearch cluster.
// +kubebuilder:validation:XValidation:rule=`!has(self.caSecretRef) || self.endpoint.matches("^(?i)https:")`,message="caSecretRef requires an https endpoint",fieldPath=".caSecretRef"
type ElasticsearchStorage struct {
	// URL of the HTTP API.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="endpoint must be a valid http or https URL"
	Endpoint string `json:"endpoint"`
	// The user that Camunda logs in as.
	CredentialsSecretRef LocalCredentialsRef `json:"credentialsSecretRef"`
	// PEM certificate of the authority that signed the endpoint's certificate.
	CASecretRef *LocalSecretKeyRef `json:"caSecretRef,omitempty"`
	// Number of nodes, from which the default number of index replicas follows.
	// +kubebuilder:validation:Minimum=1
	NodeCount *int32 `json:"nodeCount,omitempty"`
	// A snapshot repository that is registered in Elasticsearch. Backups need it.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][-A-Za-z0-9._]*$`
	SnapshotRepository string `json:"snapshotRepository,omitempty"`
}

// RDBMSStorage names a relational database.
type RDBMSStorage struct {
	// The DatabaseConfig, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	DatabaseConfigRef string `json:"databaseConfigRef"`
}

// SecondaryStorageConfigStatus is the observed state of a SecondaryStorageConfig.
type SecondaryStorageConfigStatus struct {
	CommonStatus `json:",inline"`
}
