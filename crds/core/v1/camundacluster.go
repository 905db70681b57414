package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CamundaCluster runs one Camunda orchestration cluster: the brokers, the
// gateway, the web applications and Connectors.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.management.version`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CamundaCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state. It is merged over the preset and the release.
	// +kubebuilder:validation:XValidation:rule=`self.?storageRef.orValue("") != ""`,message="spec.storageRef is required",fieldPath=".storageRef"
	// +kubebuilder:validation:XValidation:rule=`has(self.platformConfigRef)`,message="spec.platformConfigRef is required",fieldPath=".platformConfigRef"
	// +kubebuilder:validation:XValidation:rule=`!oldSelf.?zeebe.?partitions.hasValue() || self.?zeebe.?partitions.orValue(0) >= oldSelf.zeebe.partitions`,message="zeebe.partitions cannot be decreased or removed once set",fieldPath=".zeebe.partitions"
	// +kubebuilder:validation:XValidation:rule=`oldSelf.?zeebe.?storageClassName.hasValue() ? self.?zeebe.?storageClassName.hasValue() && self.zeebe.storageClassName == oldSelf.zeebe.storageClassName : !self.?zeebe.?storageClassName.hasValue()`,message="zeebe.storageClassName is immutable",fieldPath=".zeebe.storageClassName"
	// +kubebuilder:validation:XValidation:rule=`!self.?zeebe.?storageSize.hasValue() || !oldSelf.?zeebe.?storageSize.hasValue() || !(type(self.zeebe.storageSize) == int ? quantity("0").add(int(self.zeebe.storageSize)) : quantity(self.zeebe.storageSize)).isLessThan(type(oldSelf.zeebe.storageSize) == int ? quantity("0").add(int(oldSelf.zeebe.storageSize)) : quantity(oldSelf.zeebe.storageSize))`,message="zeebe.storageSize cannot be shrunk",fieldPath=".zeebe.storageSize"
	// +kubebuilder:validation:XValidation:rule=`!self.?zeebe.?replicas.hasValue() || self.zeebe.?replicationFactor.orValue(0) <= self.zeebe.replicas`,message="zeebe.replicationFactor must not exceed zeebe.replicas",fieldPath=".zeebe.replicationFactor"
	Spec ClusterSpec `json:"spec"`
	// The observed state.
	Status CamundaClusterStatus `json:"status,omitzero"`
}

// CamundaClusterList is a list of CamundaCluster objects.
// +kubebuilder:object:root=true
type CamundaClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CamundaCluster `json:"items"`
}

// Annotations through which people and features act on a CamundaCluster.
const (
	// SuspensionHoldPrefix starts the key of an annotation that keeps the cluster
	// stopped. The value says why.
	SuspensionHoldPrefix = "suspension-hold.camunda.io/"
	// AllowVersionDowngradeAnnotation permits one downgrade, to the version in its value.
	AllowVersionDowngradeAnnotation = "camunda.io/allow-version-downgrade"
)

// CamundaClusterStatus is the observed state of a CamundaCluster.
type CamundaClusterStatus struct {
	CommonStatus `json:",inline"`

	// The bound data volumes of the brokers.
	// +listType=map
	// +listMapKey=name
	Volumes []Volume `json:"volumes,omitempty"`
	// The Service ports that may be exposed to users.
	// +listType=map
	// +listMapKey=name
	Endpoints []Endpoint `json:"endpoints,omitempty"`
	// Addresses of the client APIs. Empty while the cluster is suspended.
	Gateway *GatewayStatus `json:"gateway,omitempty"`
	// How to call the management API. Empty while the cluster is suspended.
	Management *ManagementStatus `json:"management,omitempty"`
	// State of the admin user's password.
	AdminPassword *AdminPasswordStatus `json:"adminPassword,omitempty"`
	// ServiceAccount of every process but Connectors. Empty for the namespace's default.
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// ServiceAccount of Connectors. Empty for the namespace's default.
	ConnectorsServiceAccountName string `json:"connectorsServiceAccountName,omitempty"`
}

// GatewayStatus holds the addresses of the client APIs.
type GatewayStatus struct {
	// Host and port of the gRPC API.
	GRPCEndpoint string `json:"grpcEndpoint"`
	// URL of the REST API.
	RESTEndpoint string `json:"restEndpoint"`
}

// ManagementStatus says how to call the management API.
type ManagementStatus struct {
	// URL of the management API.
	Endpoint string `json:"endpoint"`
	// Camunda version that the workloads are set to.
	Version string `json:"version"`
	// Number of partitions.
	Partitions int32 `json:"partitions"`
	// Elasticsearch snapshot repository that backups go to.
	BackupRepository string `json:"backupRepository,omitempty"`
	// How callers authenticate.
	Auth ManagementAuth `json:"auth"`
}

// ManagementAuth says how callers of the management API authenticate.
type ManagementAuth struct {
	// The authentication method.
	// +kubebuilder:validation:Enum=none;basic
	Method string `json:"method"`
	// Credentials for the method basic.
	CredentialsSecretRef *LocalCredentialsRef `json:"credentialsSecretRef,omitempty"`
}

// AdminPasswordStatus is the state of the admin user's password.
type AdminPasswordStatus struct {
	// The last value of auth.basic.passwordRotation that was carried out.
	Rotation string `json:"rotation,omitempty"`
}
