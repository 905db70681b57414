package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CamundaOptimize attaches Optimize to a CamundaCluster.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.spec.clusterRef.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CamundaOptimize struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec CamundaOptimizeSpec `json:"spec"`
	// The observed state.
	Status CamundaOptimizeStatus `json:"status,omitzero"`
}

// CamundaOptimizeList is a list of CamundaOptimize objects.
// +kubebuilder:object:root=true
type CamundaOptimizeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CamundaOptimize `json:"items"`
}

// CamundaOptimizeSpec describes Optimize.
type CamundaOptimizeSpec struct {
	// Optimize version.
	Version Version `json:"version"`
	// The ManagementAuthConfig that logs users in.
	// +kubebuilder:validation:MinLength=1
	ManagementAuthRef string `json:"managementAuthRef"`
	// The CamundaCluster whose records are imported. It cannot change.
	// +kubebuilder:validation:XValidation:rule=`self == oldSelf`,message="clusterRef is immutable: delete this CamundaOptimize and create a new one to attach it to another cluster"
	ClusterRef NameRef `json:"clusterRef"`
	// Address under which browsers reach Optimize.
	ExternalURL OptimizeURL `json:"externalUrl,omitempty"`
	// The pods that serve the web application.
	Webapp *Workload `json:"webapp,omitempty"`
	// The pod that imports records.
	Importer *OptimizeImporter `json:"importer,omitempty"`
	// Replicas of each of Optimize's indices.
	// +kubebuilder:validation:Minimum=0
	IndexReplicas *int32 `json:"indexReplicas,omitempty"`
	// How Prometheus finds the workloads.
	Monitoring *Monitoring `json:"monitoring,omitempty"`
}

// CamundaOptimizeStatus is the observed state of a CamundaOptimize.
type CamundaOptimizeStatus struct {
	CommonStatus `json:",inline"`

	// What keeps Optimize stopped.
	// +kubebuilder:validation:Enum=Cluster;StorageClaim
	SuspendedBy string `json:"suspendedBy,omitempty"`
	// The Service ports that may be exposed to users.
	// +listType=map
	// +listMapKey=name
	Endpoints []Endpoint `json:"endpoints,omitempty"`
}
