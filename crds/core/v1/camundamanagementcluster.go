package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CamundaManagementCluster runs a management plane: Management Identity, and
// optionally Keycloak, Console and Web Modeler.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CamundaManagementCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec CamundaManagementClusterSpec `json:"spec"`
	// The observed state.
	Status CamundaManagementClusterStatus `json:"status,omitzero"`
}

// CamundaManagementClusterList is a list of CamundaManagementCluster objects.
// +kubebuilder:object:root=true
type CamundaManagementClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CamundaManagementCluster `json:"items"`
}

// CamundaManagementClusterSpec describes a management plane.
// +kubebuilder:validation:XValidation:rule=`has(self.identityProvider.oidc) ? has(self.identity.admin.claimName) : has(self.identity.admin.username)`,message="identity.admin: set claimName and claimValue in oidc mode, username in the keycloak modes",fieldPath=".identity.admin"
// +kubebuilder:validation:XValidation:rule=`!has(self.identityProvider.oidc) || !has(self.identity.admin.passwordSecretRef)`,message="identity.admin.passwordSecretRef applies to the keycloak modes only",fieldPath=".identity.admin.passwordSecretRef"
// +kubebuilder:validation:XValidation:rule=`has(self.identityProvider.oidc) || !has(self.webModeler) || has(self.identity.admin.email)`,message="identity.admin.email is required when webModeler is set in a keycloak mode",fieldPath=".identity.admin.email"
type CamundaManagementClusterSpec struct {
	// The CamundaPlatformConfig that gives the licence, images and OIDC clients.
	// +kubebuilder:validation:MinLength=1
	PlatformConfigRef string `json:"platformConfigRef"`
	// Scales every workload to zero.
	Suspend bool `json:"suspend,omitempty"`
	// Name of the ManagementAuthConfig to write.
	ManagementAuthConfigName string `json:"managementAuthConfigName,omitempty"`
	// The CamundaClusters to serve.
	ClusterSelector *metav1.LabelSelector `json:"clusterSelector,omitempty"`
	// The namespaces in which clusters are selected.
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	// Who logs users in.
	IdentityProvider IdentityProvider `json:"identityProvider"`
	// Management Identity.
	Identity ManagementIdentity `json:"identity"`
	// Console. Off if unset.
	Console *Console `json:"console,omitempty"`
	// Web Modeler. Off if unset.
	WebModeler *WebModeler `json:"webModeler,omitempty"`
}

// CamundaManagementClusterStatus is the observed state of a management plane.
type CamundaManagementClusterStatus struct {
	CommonStatus `json:",inline"`

	// The ManagementAuthConfig that was written.
	ManagementAuthConfig string `json:"managementAuthConfig,omitempty"`
	// The Service ports that may be exposed to users.
	// +listType=map
	// +listMapKey=name
	Endpoints []Endpoint `json:"endpoints,omitempty"`
	// The Optimize instances whose login callbacks are registered.
	// +listType=atomic
	Optimize []ServedOptimize `json:"optimize,omitempty"`
	// The selected clusters.
	// +listType=atomic
	Clusters []ServedCluster `json:"clusters,omitempty"`
	// The Keycloak realm that holds those callbacks.
	CallbackRealm *CallbackRealm `json:"callbackRealm,omitempty"`
}

// ServedOptimize is a CamundaOptimize that logs in through a management plane.
type ServedOptimize struct {
	// Name of the CamundaOptimize.
	Name string `json:"name"`
	// Namespace of the CamundaOptimize.
	Namespace string `json:"namespace"`
	// Address that is registered for it.
	ExternalURL string `json:"externalUrl"`
}

// ServedCluster is a CamundaCluster that a management plane selects.
type ServedCluster struct {
	// Name of the cluster.
	Name string `json:"name"`
	// Namespace of the cluster.
	Namespace string `json:"namespace"`
	// Whether the management plane serves it.
	Attached bool `json:"attached"`
	// Why it is not served, in one word.
	Reason string `json:"reason,omitempty"`
	// Why it is not served.
	Message string `json:"message,omitempty"`
}

// CallbackRealm says how to reach the Keycloak realm that holds login callbacks.
type CallbackRealm struct {
	// URL of Keycloak.
	URL string `json:"url"`
	// Name of the realm.
	Realm string `json:"realm"`
	// A user that may administer the realm.
	AdminCredentialsSecretRef LocalCredentialsRef `json:"adminCredentialsSecretRef"`
	// PEM certificates that Keycloak's certificate is checked against.
	CABundleSecretRef *LocalSecretKeyRef `json:"caBundleSecretRef,omitempty"`
}
