package v1

// BucketAuthType is how pods authenticate to a bucket.
// +kubebuilder:validation:Enum=workloadIdentity;credentials
type BucketAuthType string

// The ways to authenticate to a bucket.
const (
	BucketAuthWorkloadIdentity BucketAuthType = "workloadIdentity"
	BucketAuthCredentials      BucketAuthType = "credentials"
)

// S3Auth says how pods authenticate to S3.
// +kubebuilder:validation:XValidation:rule=`has(self.credentials) == (self.type == "credentials")`,message="credentials is required when auth.type is credentials and must not be set otherwise",fieldPath=".credentials"
// +kubebuilder:validation:XValidation:rule=`!has(self.workloadIdentity) || self.type == "workloadIdentity"`,message="workloadIdentity is only valid when auth.type is workloadIdentity",fieldPath=".workloadIdentity"
type S3Auth struct {
	// Whether pods use their own cloud identity or a key from a Secret.
	// +kubebuilder:default=workloadIdentity
	Type BucketAuthType `json:"type,omitempty"`
	// The cloud identity, for the type workloadIdentity.
	WorkloadIdentity *S3WorkloadIdentity `json:"workloadIdentity,omitempty"`
	// The key, for the type credentials.
	Credentials *S3Credentials `json:"credentials,omitempty"`
}

// S3WorkloadIdentity is the identity that pods take on to reach S3.
type S3WorkloadIdentity struct {
	// IAM role to assume.
	RoleARN string `json:"roleArn,omitempty"`
}

// S3Credentials is a static access key.
type S3Credentials struct {
	// The Secret that holds the access key.
	SecretRef S3SecretRef `json:"secretRef"`
}

// S3SecretRef names an access key in a Secret of the same namespace.
type S3SecretRef struct {
	// Name of the Secret.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Key that holds the access key id.
	// +kubebuilder:validation:MinLength=1
	AccessKeyIDKey string `json:"accessKeyIdKey"`
	// Key that holds the secret access key.
	// +kubebuilder:validation:MinLength=1
	SecretAccessKeyKey string `json:"secretAccessKeyKey"`
}

// GCSAuth says how pods authenticate to Google Cloud Storage.
// +kubebuilder:validation:XValidation:rule=`has(self.credentials) == (self.type == "credentials")`,message="credentials is required when auth.type is credentials and must not be set otherwise",fieldPath=".credentials"
// +kubebuilder:validation:XValidation:rule=`!has(self.workloadIdentity) || self.type == "workloadIdentity"`,message="workloadIdentity is only valid when auth.type is workloadIdentity",fieldPath=".workloadIdentity"
type GCSAuth struct {
	// Whether pods use their own cloud identity or a key from a Secret.
	// +kubebuilder:default=workloadIdentity
	Type BucketAuthType `json:"type,omitempty"`
	// The cloud identity, for the type workloadIdentity.
	WorkloadIdentity *GCSWorkloadIdentity `json:"workloadIdentity,omitempty"`
	// The key, for the type credentials.
	Credentials *KeyCredentials `json:"credentials,omitempty"`
}

// GCSWorkloadIdentity is the identity that pods take on to reach Google Cloud Storage.
type GCSWorkloadIdentity struct {
	// Google service account to act as.
	ServiceAccountEmail string `json:"serviceAccountEmail,omitempty"`
}

// AzureBlobAuth says how pods authenticate to Azure Blob Storage.
// +kubebuilder:validation:XValidation:rule=`has(self.credentials) == (self.type == "credentials")`,message="credentials is required when auth.type is credentials and must not be set otherwise",fieldPath=".credentials"
// +kubebuilder:validation:XValidation:rule=`!has(self.workloadIdentity) || self.type == "workloadIdentity"`,message="workloadIdentity is only valid when auth.type is workloadIdentity",fieldPath=".workloadIdentity"
type AzureBlobAuth struct {
	// Whether pods use their own cloud identity or a key from a Secret.
	// +kubebuilder:default=workloadIdentity
	Type BucketAuthType `json:"type,omitempty"`
	// The cloud identity, for the type workloadIdentity.
	WorkloadIdentity *AzureBlobWorkloadIdentity `json:"workloadIdentity,omitempty"`
	// The key, for the type credentials.
	Credentials *KeyCredentials `json:"credentials,omitempty"`
}

// AzureBlobWorkloadIdentity is the identity that pods take on to reach Azure Blob Storage.
type AzureBlobWorkloadIdentity struct {
	// Client id of the managed identity.
	ClientID string `json:"clientId,omitempty"`
}

// KeyCredentials is one secret value: a Google key file or an Azure account key.
type KeyCredentials struct {
	// The Secret key that holds the value.
	SecretRef LocalSecretKeyRef `json:"secretRef"`
}
