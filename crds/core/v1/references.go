package v1

// NameRef names an object in the same namespace.
type NameRef struct {
	// Name of the object.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// LocalSecretKeyRef names one key of a Secret in the same namespace.
type LocalSecretKeyRef struct {
	// Name of the Secret.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Key that holds the value.
	// +kubebuilder:validation:MinLength=1
	Key string `json:"key"`
}

// SecretKeyRef names one key of a Secret in any namespace. Only cluster-scoped kinds use it.
type SecretKeyRef struct {
	// Name of the Secret.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Namespace of the Secret.
	// +kubebuilder:validation:MinLength=1
	Namespace string `json:"namespace"`
	// Key that holds the value.
	// +kubebuilder:validation:MinLength=1
	Key string `json:"key"`
}

// LocalCredentialsRef names a user name and a password in a Secret of the same namespace.
type LocalCredentialsRef struct {
	// Name of the Secret.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Key that holds the user name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:default=username
	UsernameKey string `json:"usernameKey,omitempty"`
	// Key that holds the password.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:default=password
	PasswordKey string `json:"passwordKey,omitempty"`
}
