package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CamundaPlatformConfig holds what the clusters of a platform share:
// authentication, the licence and image repositories.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CamundaPlatformConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec CamundaPlatformConfigSpec `json:"spec"`
	// The observed state.
	Status CamundaPlatformConfigStatus `json:"status,omitzero"`
}

// CamundaPlatformConfigList is a list of CamundaPlatformConfig objects.
// +kubebuilder:object:root=true
type CamundaPlatformConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []CamundaPlatformConfig `json:"items"`
}

// CamundaPlatformConfigSpec holds the settings of a platform.
type CamundaPlatformConfigSpec struct {
	// The licence key. It is copied into each namespace that reads it.
	LicenseSecretRef *SecretKeyRef `json:"licenseSecretRef,omitempty"`
	// Repositories that replace the public ones.
	Images PlatformImages `json:"images,omitzero"`
	// How users and clients authenticate. Basic if unset.
	Auth PlatformAuth `json:"auth,omitzero"`
}

// PlatformImages holds one repository for each image.
type PlatformImages struct {
	// Repository of the orchestration cluster.
	Camunda ImageRepository `json:"camunda,omitempty"`
	// Repository of the Connectors bundle.
	Connectors ImageRepository `json:"connectors,omitempty"`
	// Repository of Optimize.
	Optimize ImageRepository `json:"optimize,omitempty"`
	// Repository of Management Identity.
	Identity ImageRepository `json:"identity,omitempty"`
	// Repository of Console.
	Console ImageRepository `json:"console,omitempty"`
	// Repository of Web Modeler's REST API.
	WebModelerRestapi ImageRepository `json:"webModelerRestapi,omitempty"`
	// Repository of Web Modeler's WebSocket server.
	WebModelerWebsockets ImageRepository `json:"webModelerWebsockets,omitempty"`
	// Repository of Keycloak.
	Keycloak ImageRepository `json:"keycloak,omitempty"`
	// Repository of PostgreSQL.
	Postgres ImageRepository `json:"postgres,omitempty"`
}

// AuthMethod is how users and clients authenticate.
// +kubebuilder:validation:Enum=basic;oidc
type AuthMethod string

// The authentication methods.
const (
	AuthBasic AuthMethod = "basic"
	AuthOIDC  AuthMethod = "oidc"
)

// PlatformAuth says how users and clients authenticate.
// +kubebuilder:validation:XValidation:rule=`(self.method == "oidc") == has(self.oidc)`,message="oidc is required when method is oidc and must not be set when method is basic",fieldPath=".oidc"
type PlatformAuth struct {
	// The authentication method.
	// +kubebuilder:default=basic
	Method AuthMethod `json:"method,omitempty"`
	// The identity provider, for the method oidc.
	OIDC *OIDC `json:"oidc,omitempty"`
}

// OIDC describes an identity provider and the default client of the clusters.
type OIDC struct {
	// URL of the issuer.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="issuerUrl must be a valid http or https URL"
	IssuerURL string `json:"issuerUrl"`
	// URL of the signing keys. Discovered from the issuer if unset.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`self == "" || isURL(self) && url(self).getScheme() in ["http", "https"]`,message="jwksUrl must be empty or a valid http or https URL"
	JWKSURL string `json:"jwksUrl,omitempty"`
	// URL of the token endpoint. Discovered from the issuer if unset.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`self == "" || isURL(self) && url(self).getScheme() in ["http", "https"]`,message="tokenUrl must be empty or a valid http or https URL"
	TokenURL string `json:"tokenUrl,omitempty"`
	// URL of the authorization endpoint. Discovered from the issuer if unset.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`self == "" || isURL(self) && url(self).getScheme() in ["http", "https"]`,message="authUrl must be empty or a valid http or https URL"
	AuthURL string `json:"authUrl,omitempty"`
	// Kind of provider, for the management plane.
	// +kubebuilder:validation:Enum=generic;microsoft
	ProviderType string `json:"providerType,omitempty"`

	ConfidentialClient `json:",inline"`

	// Claim that holds a user's name.
	UsernameClaim string `json:"usernameClaim,omitempty"`
	// Claim that holds a client's id.
	ClientIDClaim string `json:"clientIdClaim,omitempty"`
	// Clients of the management plane.
	Management *OIDCManagement `json:"management,omitempty"`
}

// PublicClient is an OIDC client without a secret.
type PublicClient struct {
	// Id of the client.
	// +kubebuilder:validation:MinLength=1
	ClientID string `json:"clientId"`
	// Audience that tokens must carry. The client id if unset.
	Audience string `json:"audience,omitempty"`
}

// ConfidentialClient is an OIDC client with a secret.
type ConfidentialClient struct {
	PublicClient `json:",inline"`

	// Secret of the client. It is copied into each namespace that reads it.
	ClientSecretRef SecretKeyRef `json:"clientSecretRef"`
}

// OIDCManagement holds the OIDC settings of the management plane.
type OIDCManagement struct {
	// One client for each application.
	Clients ManagementClients `json:"clients"`
}

// ManagementClients holds the OIDC client of each management application.
type ManagementClients struct {
	// Client of Management Identity.
	Identity *ConfidentialClient `json:"identity,omitempty"`
	// Client of Optimize.
	Optimize *ConfidentialClient `json:"optimize,omitempty"`
	// Client of Console.
	Console *PublicClient `json:"console,omitempty"`
	// Client of Web Modeler's user interface.
	WebModeler *PublicClient `json:"webModeler,omitempty"`
	// Client of Web Modeler's API.
	WebModelerAPI *WebModelerAPIClient `json:"webModelerApi,omitempty"`
}

// WebModelerAPIClient is the OIDC client of Web Modeler's API.
type WebModelerAPIClient struct {
	ConfidentialClient `json:",inline"`

	// Audience of tokens for the public API.
	PublicAPIAudience string `json:"publicApiAudience,omitempty"`
}

// CamundaPlatformConfigStatus is the observed state of a CamundaPlatformConfig.
type CamundaPlatformConfigStatus struct {
	CommonStatus `json:",inline"`
}
