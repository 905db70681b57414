package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Initialization asks an executor to copy objects into a preview before it starts.
type Initialization struct {
	// No executor may claim the request after this time, and a running one must stop by it.
	Deadline metav1.Time `json:"deadline"`

	// The executor that is to do the copy.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Executor string `json:"executor"`

	// What to copy.
	Selection Selection `json:"selection"`

	// The fleet to copy from.
	SourceFleet SourceFleet `json:"sourceFleet"`

	// The preview to copy to.
	Target Target `json:"target"`
}

// Selection lists the objects of a seed. Each one's snapshot is consistent in
// itself, but not with the others.
type Selection struct {
	// Clear drops the alarms of the copies. Preserve keeps them, so that they fire in the preview.
	// +optional
	// +kubebuilder:validation:Enum=Clear;Preserve
	// +kubebuilder:default=Clear
	Alarms string `json:"alarms,omitempty"`

	// The objects to copy.
	// +listType=map
	// +listMapKey=class
	// +listMapKey=id
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	Objects []DurableObject `json:"objects"`

	// The alias under which the pool's administrator approved the source.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Source string `json:"source"`
}

// DurableObject identifies one persisted object.
type DurableObject struct {
	// The exported Durable Object class. The target must export it under the same name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_$.-]+$`
	Class string `json:"class"`

	// The object's canonical ID, as opposed to its name or storage path.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_$.-]+$`
	ID string `json:"id"`
}

// SourceFleet identifies the fleet that a seed reads.
type SourceFleet struct {
	// The fleet's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// The fleet's namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace"`

	// The fleet's UID. A new fleet of the same name is not the approved source.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	UID string `json:"uid"`
}

// Target identifies the preview that a seed writes.
type Target struct {
	// The name of the preview's fleet.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=40
	FleetName string `json:"fleetName"`

	// The pool that the preview belongs to.
	PreviewFleetRef PoolReference `json:"previewFleetRef"`

	// The preview's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	PreviewName string `json:"previewName"`

	// The preview's UID.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	PreviewUID string `json:"previewUID"`

	// Where the copies go, as s3://bucket/prefix. It holds no credentials.
	// +kubebuilder:validation:MaxLength=133
	// +kubebuilder:validation:Pattern=`^s3://[a-z0-9-]+/[a-z0-9-]+$`
	StorageURL string `json:"storageURL"`
}

// PoolReference identifies a pool in the namespace of the fleet.
type PoolReference struct {
	// The pool's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`

	// The pool's UID.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	UID string `json:"uid"`
}
