package v1

// App is the version and the address of a management application.
type App struct {
	// Version of the application.
	Version Version `json:"version"`
	// Address under which browsers reach the application.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"] && url(self).getHostname() != ""`,message="externalUrl must be a valid http or https URL"
	ExternalURL string `json:"externalUrl"`
}

// ManagementIdentity configures Management Identity.
// +kubebuilder:validation:XValidation:rule=`!has(self.extraEnv) || !self.extraEnv.exists(v, v.name in ["KEYCLOAK_URL", "KEYCLOAK_REALM"])`,message="extraEnv cannot name KEYCLOAK_URL or KEYCLOAK_REALM: set them through identityProvider",fieldPath=".extraEnv"
// +kubebuilder:validation:XValidation:rule=`!self.externalUrl.matches("^(?i)http://[^/?#]*/[^?#]")`,message="an http externalUrl must carry no path: use https, or serve Management Identity at the root",fieldPath=".externalUrl"
type ManagementIdentity struct {
	App      `json:",inline"`
	Workload `json:",inline"`

	// The DatabaseConfig, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	DatabaseConfigRef string `json:"databaseConfigRef"`
	// The first administrator.
	Admin IdentityAdmin `json:"admin"`
}

// IdentityAdmin is the first administrator: a token claim under OIDC, a user under Keycloak.
// +kubebuilder:validation:XValidation:rule=`has(self.claimName) != has(self.username)`,message="set claimName and claimValue (oidc mode) or username (keycloak modes)"
// +kubebuilder:validation:XValidation:rule=`has(self.claimName) == has(self.claimValue)`,message="set claimName and claimValue together"
type IdentityAdmin struct {
	// Claim that marks the administrator's tokens.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:XValidation:rule=`!self.contains("=")`,message="claimName must not hold an equals sign"
	ClaimName string `json:"claimName,omitempty"`
	// Value of that claim.
	// +kubebuilder:validation:MinLength=1
	ClaimValue string `json:"claimValue,omitempty"`
	// Name of the Keycloak user to create.
	// +kubebuilder:validation:MinLength=1
	Username string `json:"username,omitempty"`
	// Email address of that user. Web Modeler needs one.
	// +kubebuilder:validation:MinLength=3
	Email string `json:"email,omitempty"`
	// Password of that user. Generated if unset.
	PasswordSecretRef *LocalSecretKeyRef `json:"passwordSecretRef,omitempty"`
}

// Console configures Console.
type Console struct {
	App      `json:",inline"`
	Workload `json:",inline"`
}

// WebModeler configures Web Modeler.
type WebModeler struct {
	App `json:",inline"`

	// Address under which browsers reach the WebSocket server.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"] && url(self).getHostname() != ""`,message="websocketsExternalUrl must be a valid http or https URL"
	WebsocketsExternalURL string `json:"websocketsExternalUrl"`
	// The DatabaseConfig, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	DatabaseConfigRef string `json:"databaseConfigRef"`
	// The pods of the REST API.
	RESTAPI *Workload `json:"restapi,omitempty"`
	// The pods of the WebSocket server.
	Websockets *Workload `json:"websockets,omitempty"`
	// How notifications are sent.
	Mail Mail `json:"mail"`
}

// Mail says how to send email.
type Mail struct {
	// Host name of the SMTP server.
	// +kubebuilder:validation:MinLength=1
	SMTPHost string `json:"smtpHost"`
	// Port of the SMTP server.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +kubebuilder:default=587
	SMTPPort int32 `json:"smtpPort,omitempty"`
	// Address of the sender.
	// +kubebuilder:validation:MinLength=3
	FromAddress string `json:"fromAddress"`
	// Name of the sender.
	FromName string `json:"fromName,omitempty"`
	// Whether the connection uses STARTTLS.
	TLS *bool `json:"tls,omitempty"`
	// The user that logs in to the SMTP server.
	CredentialsSecretRef *LocalCredentialsRef `json:"credentialsSecretRef,omitempty"`
}
