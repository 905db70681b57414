package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CommonStatus is the part of the status that every kind shares.
type CommonStatus struct {
	// The generation that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready sums up the object; the other conditions each describe one part.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Volume is one bound data volume.
type Volume struct {
	// Name of the PersistentVolumeClaim.
	Name string `json:"name"`
	// Capacity that the volume has now.
	Capacity resource.Quantity `json:"capacity"`
}

// Protocol is what an endpoint speaks.
// +kubebuilder:validation:Enum=HTTP;GRPC
type Protocol string

// The protocols of an endpoint.
const (
	ProtocolHTTP Protocol = "HTTP"
	ProtocolGRPC Protocol = "GRPC"
)

// Endpoint is a Service port that may be exposed to users.
type Endpoint struct {
	// What the endpoint serves.
	Name string `json:"name"`
	// Name of the Service, in the same namespace.
	Service string `json:"service"`
	// Port of the Service.
	Port int32 `json:"port"`
	// Path under which the application answers.
	PathPrefix string `json:"pathPrefix,omitempty"`
	// Protocol of the port.
	Protocol Protocol `json:"protocol"`
}
