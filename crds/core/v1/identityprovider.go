package v1

import corev1 "k8s.io/api/core/v1"

// IdentityProvider says who logs users in to a management plane. Set exactly one field.
// +kubebuilder:validation:XValidation:rule=`[has(self.keycloak), has(self.externalKeycloak), has(self.oidc)].exists_one(chosen, chosen)`,message="exactly one identity provider: keycloak, externalKeycloak, or oidc"
type IdentityProvider struct {
	// A Keycloak that the management plane runs.
	Keycloak *Keycloak `json:"keycloak,omitempty"`
	// A Keycloak that you run.
	ExternalKeycloak *ExternalKeycloak `json:"externalKeycloak,omitempty"`
	// The OIDC provider of the CamundaPlatformConfig.
	OIDC *PlatformOIDC `json:"oidc,omitempty"`
}

// PlatformOIDC selects the OIDC provider of the CamundaPlatformConfig. It has no fields.
type PlatformOIDC struct{}

// Keycloak configures a Keycloak that the management plane runs.
// +kubebuilder:validation:XValidation:rule=`self.externalUrl.matches("^[^/]*//[^/?#]*/auth([?#]|$)")`,message="externalUrl must carry the /auth path, for example https://keycloak.example.com/auth",fieldPath=".externalUrl"
// +kubebuilder:validation:XValidation:rule=`!self.externalUrl.matches("[?#]")`,message="externalUrl must carry no query and no fragment",fieldPath=".externalUrl"
type Keycloak struct {
	App `json:",inline"`

	// The DatabaseConfig, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	DatabaseConfigRef string `json:"databaseConfigRef"`
	// Number of pods.
	// +kubebuilder:validation:Minimum=0
	Replicas *int32 `json:"replicas,omitempty"`
	// Compute resources of each pod.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// Where the pods may run.
	Scheduling *Scheduling `json:"scheduling,omitempty"`
}

// ExternalKeycloak says how to administer a Keycloak that you run.
// +kubebuilder:validation:XValidation:rule=`!has(self.caBundleSecretRef) || self.url.matches("^(?i)https:")`,message="caBundleSecretRef requires an https url",fieldPath=".caBundleSecretRef"
type ExternalKeycloak struct {
	// URL of Keycloak.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"] && url(self).getHostname() != ""`,message="url must be a valid http or https URL"
	// +kubebuilder:validation:XValidation:rule=`!self.matches("[?#]")`,message="url must carry no query and no fragment"
	// +kubebuilder:validation:XValidation:rule=`!self.matches("^[^/]*//[^/?#]*@")`,message="url must carry no user and no password: put them in the Secret of adminCredentialsSecretRef"
	URL string `json:"url"`
	// Name of the realm.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule=`self.matches("^([A-Za-z0-9]([-A-Za-z0-9._]*[A-Za-z0-9])?)?$")`,message="realm must hold letters, digits, dots, hyphens, and underscores, and start and end with a letter or a digit"
	Realm string `json:"realm,omitempty"`
	// A user that may administer the realm.
	AdminCredentialsSecretRef LocalCredentialsRef `json:"adminCredentialsSecretRef"`
	// PEM certificates that Keycloak's certificate is checked against.
	CABundleSecretRef *LocalSecretKeyRef `json:"caBundleSecretRef,omitempty"`
}
