package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ObjectStorageConfig is the contract for a bucket that holds backups or documents.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type ObjectStorageConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The desired state.
	Spec ObjectStorageConfigSpec `json:"spec"`
	// The observed state.
	Status ObjectStorageConfigStatus `json:"status,omitzero"`
}

// ObjectStorageConfigList is a list of ObjectStorageConfig objects.
// +kubebuilder:object:root=true
type ObjectStorageConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ObjectStorageConfig `json:"items"`
}

// ObjectStorageType is the API that a bucket speaks.
// +kubebuilder:validation:Enum=S3;GCS;AzureBlob
type ObjectStorageType string

// The kinds of object storage.
const (
	ObjectStorageS3        ObjectStorageType = "S3"
	ObjectStorageGCS       ObjectStorageType = "GCS"
	ObjectStorageAzureBlob ObjectStorageType = "AzureBlob"
)

// ObjectStorageConfigSpec says how to reach a bucket.
// +kubebuilder:validation:XValidation:rule=`has(self.s3) == (self.type == "S3") && has(self.gcs) == (self.type == "GCS") && has(self.azureBlob) == (self.type == "AzureBlob")`,message="exactly the block matching spec.type must be set"
type ObjectStorageConfigSpec struct {
	// API of the bucket. Set the block of the same name, and no other.
	Type ObjectStorageType `json:"type"`
	// A bucket of Amazon S3 or a compatible store.
	S3 *S3Storage `json:"s3,omitempty"`
	// A bucket of Google Cloud Storage.
	GCS *GCSStorage `json:"gcs,omitempty"`
	// A container of Azure Blob Storage.
	AzureBlob *AzureBlobStorage `json:"azureBlob,omitempty"`
}

// BucketPath is non-empty segments joined by slashes.
// +kubebuilder:validation:Pattern=`^[^/]+(/[^/]+)*$`
type BucketPath string

// S3Storage is a bucket of Amazon S3 or a compatible store.
// +kubebuilder:validation:XValidation:rule=`self.?region.orValue("") != "" || has(self.endpoint)`,message="region is required unless endpoint is set",fieldPath=".region"
type S3Storage struct {
	// Name of the bucket.
	// +kubebuilder:validation:MinLength=1
	BucketName string `json:"bucketName"`
	// Prefix of every object, without a slash at either end.
	BasePath BucketPath `json:"basePath,omitempty"`
	// Region of the bucket. Required unless endpoint is set.
	Region string `json:"region,omitempty"`
	// URL of a compatible store.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="endpoint must be a valid http or https URL"
	Endpoint string `json:"endpoint,omitempty"`
	// Puts the bucket's name in the path instead of the host name.
	ForcePathStyle bool `json:"forcePathStyle,omitempty"`
	// How pods authenticate. By workload identity if unset.
	// +kubebuilder:default={type: workloadIdentity}
	Auth S3Auth `json:"auth,omitzero"`
}

// GCSStorage is a bucket of Google Cloud Storage.
type GCSStorage struct {
	// Name of the bucket.
	// +kubebuilder:validation:MinLength=1
	BucketName string `json:"bucketName"`
	// Prefix of every object, without a slash at either end.
	BasePath BucketPath `json:"basePath,omitempty"`
	// How pods authenticate. By workload identity if unset.
	// +kubebuilder:default={type: workloadIdentity}
	Auth GCSAuth `json:"auth,omitzero"`
}

// AzureBlobStorage is a container of Azure Blob Storage.
type AzureBlobStorage struct {
	// Name of the storage account.
	// +kubebuilder:validation:MinLength=1
	AccountName string `json:"accountName"`
	// Name of the container.
	// +kubebuilder:validation:MinLength=1
	Container string `json:"container"`
	// Prefix of every object, without a slash at either end.
	BasePath BucketPath `json:"basePath,omitempty"`
	// URL of the blob service. Derived from the account's name if unset.
	// +kubebuilder:validation:MaxLength=8192
	// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"]`,message="endpoint must be a valid http or https URL"
	Endpoint string `json:"endpoint,omitempty"`
	// How pods authenticate. By workload identity if unset.
	// +kubebuilder:default={type: workloadIdentity}
	Auth AzureBlobAuth `json:"auth,omitzero"`
}

// ObjectStorageConfigStatus is the observed state of a ObjectStorageConfig.
type ObjectStorageConfigStatus struct {
	CommonStatus `json:",inline"`
}
