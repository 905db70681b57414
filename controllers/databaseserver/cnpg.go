package databaseserver

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/controllers/internal/operator"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// The part of CloudNativePG's API that we use.

// hibernation is both the annotation that stops a cluster and the condition that confirms it.
const hibernation = "cnpg.io/hibernation"

type cnpgCluster = operator.Resource[cnpgSpec, cnpgStatus]

func newCNPGKind() *operator.Kind[cnpgSpec, cnpgStatus] {
	return &operator.Kind[cnpgSpec, cnpgStatus]{
		GVK:          schema.GroupVersionKind{Group: "postgresql.cnpg.io", Version: "v1", Kind: "Cluster"},
		NotInstalled: "CNPGNotInstalled",
		Install:      "the CloudNativePG operator",
	}
}

type cnpgSpec struct {
	Instances             int32                        `json:"instances"`
	ImageName             string                       `json:"imageName"`
	EnableSuperuserAccess bool                         `json:"enableSuperuserAccess"`
	ServiceAccountName    string                       `json:"serviceAccountName"`
	Storage               storage                      `json:"storage"`
	WALStorage            storage                      `json:"walStorage,omitzero"`
	Resources             *corev1.ResourceRequirements `json:"resources,omitempty"`
	InheritedMetadata     inheritedMetadata            `json:"inheritedMetadata"`
	Affinity              affinity                     `json:"affinity,omitzero"`
}

type storage struct {
	Size         *resource.Quantity `json:"size,omitempty"`
	StorageClass *string            `json:"storageClass,omitempty"`
}

type inheritedMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type affinity struct {
	NodeAffinity          *corev1.NodeAffinity `json:"nodeAffinity,omitempty"`
	AdditionalPodAffinity *corev1.PodAffinity  `json:"additionalPodAffinity,omitempty"`
	Tolerations           []corev1.Toleration  `json:"tolerations,omitempty"`
}

type cnpgStatus struct {
	Phase          string             `json:"phase,omitempty"`
	PhaseReason    string             `json:"phaseReason,omitempty"`
	ReadyInstances int32              `json:"readyInstances,omitempty"`
	SystemID       string             `json:"systemID,omitempty"`
	Conditions     []metav1.Condition `json:"conditions,omitempty"`
}

// major reads the version from the image's tag. It is empty if the cluster does not exist.
func (s cnpgSpec) major() core.MajorVersion {
	image, _, _ := strings.Cut(s.ImageName, "@")
	tag := image[strings.LastIndex(image, ":")+1:]
	return core.MajorVersion(strings.TrimSuffix(tag, strings.TrimLeft(tag, "0123456789")))
}
