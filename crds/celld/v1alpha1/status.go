package v1alpha1

// Phase is the state of a seed request.
//
// +kubebuilder:validation:Enum=Pending;Running;Succeeded;Failed;Canceled
type Phase string

// The phases of a seed request. No phase means Pending.
const (
	PhasePending   Phase = "Pending"
	PhaseRunning   Phase = "Running"
	PhaseSucceeded Phase = "Succeeded"
	PhaseFailed    Phase = "Failed"
	PhaseCanceled  Phase = "Canceled"
)

// ReservationStatus is written by the executor, and by whoever cancels the request.
type ReservationStatus struct {
	// Running is one executor's exclusive claim, written with a resourceVersion
	// before any I/O. Succeeded, Failed and Canceled promise that no write is
	// left, and freeze the status. Unset means Pending.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// Asks the executor to stop. Once true, it stays true.
	// +optional
	Canceled bool `json:"canceled,omitempty"`

	// The execution that claimed the request. No other can take it over.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	ExecutorID string `json:"executorID,omitempty"`

	// The fleet that the executor verified as its destination. It equals spec.fleetUID.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	TargetFleetUID string `json:"targetFleetUID,omitempty"`

	// The snapshot of every selected object, published whole before the first
	// import. It never changes, so that a retry imports the same data.
	// +optional
	Manifest *Manifest `json:"manifest,omitempty"`

	// Progress, or why the seed failed. Never put a secret here.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`
}

// Manifest records what a seed captured.
type Manifest struct {
	// One snapshot for each selected object, in any order.
	// +listType=map
	// +listMapKey=class
	// +listMapKey=id
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	Objects []Snapshot `json:"objects"`
}

// Snapshot is the captured state of one object.
type Snapshot struct {
	DurableObject `json:",inline"`

	// The SHA-256 of the snapshot's payload, in hex.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[a-f0-9]{64}$`
	Digest string `json:"digest"`

	// The executor's handle for the snapshot. It never points at live data.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	SnapshotID string `json:"snapshotID"`

	// The committed version of the source that the snapshot holds.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	SourceVersion string `json:"sourceVersion"`
}
