package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CamundaRelease is a set of versions that belong together.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="Connectors",type=string,JSONPath=`.spec.connectors.version`,priority=1
// +kubebuilder:printcolumn:name="Elasticsearch",type=string,JSONPath=`.spec.elasticsearch.version`,priority=1
// +kubebuilder:printcolumn:name="PostgreSQL",type=string,JSONPath=`.spec.databaseServer.version`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CamundaRelease struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec CamundaReleaseSpec `json:"spec"`
}

// CamundaReleaseList is a list of CamundaRelease objects.
// +kubebuilder:object:root=true
type CamundaReleaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CamundaRelease `json:"items"`
}

// CamundaReleaseSpec holds the versions of a release and the settings that they need.
type CamundaReleaseSpec struct {
	// Camunda version, 8.9.0 or later.
	Version Version `json:"version"`

	Env `json:",inline"`

	// Version and environment of Connectors.
	Connectors ReleaseConnectors `json:"connectors,omitzero"`
	// Version of ElasticsearchClusters.
	Elasticsearch ReleaseElasticsearch `json:"elasticsearch,omitzero"`
	// Version of DatabaseServers.
	DatabaseServer ReleaseDatabaseServer `json:"databaseServer,omitzero"`
	// Whole image references, used while a cluster runs this release's versions.
	Images ReleaseImages `json:"images,omitzero"`
	// Environment of the brokers.
	Zeebe Env `json:"zeebe,omitzero"`
	// Environment of the gateway.
	Gateway Env `json:"gateway,omitzero"`
	// Environment of Operate.
	Operate Env `json:"operate,omitzero"`
	// Environment of Tasklist.
	Tasklist Env `json:"tasklist,omitzero"`
	// Environment of Admin.
	Admin Env `json:"admin,omitzero"`
}

// ReleaseConnectors is the part of a release for Connectors.
type ReleaseConnectors struct {
	// Version of the Connectors bundle.
	Version Version `json:"version,omitempty"`

	Env `json:",inline"`
}

// ReleaseElasticsearch is the part of a release for Elasticsearch.
type ReleaseElasticsearch struct {
	// Elasticsearch version: 8.19 or later, or 9.2 or later.
	Version Version `json:"version,omitempty"`
}

// ReleaseDatabaseServer is the part of a release for PostgreSQL.
type ReleaseDatabaseServer struct {
	// PostgreSQL major version, 14 or later.
	Version MajorVersion `json:"version,omitempty"`
}

// ReleaseImages pins whole image references, with a tag or a digest.
type ReleaseImages struct {
	// Image of every process but Connectors.
	// +kubebuilder:validation:MinLength=1
	Camunda string `json:"camunda,omitempty"`
	// Image of Connectors.
	// +kubebuilder:validation:MinLength=1
	Connectors string `json:"connectors,omitempty"`
}
