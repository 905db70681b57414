package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ManagementAuthConfig is the contract through which Optimize logs users in
// with a management plane.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ManagementAuthConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec ManagementAuthConfigSpec `json:"spec"`
	// The observed state.
	Status ManagementAuthConfigStatus `json:"status,omitzero"`
}

// ManagementAuthConfigList is a list of ManagementAuthConfig objects.
// +kubebuilder:object:root=true
type ManagementAuthConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ManagementAuthConfig `json:"items"`
}

// ManagementAuthConfigSpec describes Management Identity and its identity provider.
type ManagementAuthConfigSpec struct {
	// URL of Management Identity.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="baseUrl must be a valid http or https URL"
	BaseURL string `json:"baseUrl"`
	// URL of the issuer, as browsers reach it.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="issuerUrl must be a valid http or https URL"
	IssuerURL string `json:"issuerUrl"`
	// URL of the issuer, as pods reach it. issuerUrl if unset.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="issuerBackendUrl must be a valid http or https URL"
	IssuerBackendURL string `json:"issuerBackendUrl,omitempty"`
	// URL of the authorization endpoint.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="authUrl must be a valid http or https URL"
	AuthURL string `json:"authUrl"`
	// URL of the token endpoint.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="tokenUrl must be a valid http or https URL"
	TokenURL string `json:"tokenUrl"`
	// URL of the signing keys.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="jwksUrl must be a valid http or https URL"
	JWKSURL string `json:"jwksUrl"`
	// Id of the OIDC client.
	// +kubebuilder:validation:MinLength=1
	ClientID string `json:"clientId"`
	// Audience that tokens must carry.
	// +kubebuilder:validation:MinLength=1
	Audience string `json:"audience"`
	// Secret of the OIDC client.
	ClientSecretRef SecretKeyRef `json:"clientSecretRef"`
}

// ManagementAuthConfigStatus is the observed state of a ManagementAuthConfig.
type ManagementAuthConfigStatus struct {
	CommonStatus `json:",inline"`
}
