package elasticsearch

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/controllers/internal/operator"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// The part of ECK's API that we use.

const (
	deleteVolumes = "DeleteOnScaledownAndClusterDeletion"
	retainVolumes = "DeleteOnScaledownOnly"

	// maxECKName is the longest name that ECK accepts.
	maxECKName = 36
)

type eckCluster = operator.Resource[eckSpec, eckStatus]

func newECKKind() *operator.Kind[eckSpec, eckStatus] {
	return &operator.Kind[eckSpec, eckStatus]{
		GVK:          schema.GroupVersionKind{Group: "elasticsearch.k8s.elastic.co", Version: "v1", Kind: "Elasticsearch"},
		NotInstalled: "ECKNotInstalled",
		Install:      "Elastic Cloud on Kubernetes (ECK)",
	}
}

type eckSpec struct {
	Version                 string               `json:"version"`
	VolumeClaimDeletePolicy string               `json:"volumeClaimDeletePolicy"`
	Auth                    eckAuth              `json:"auth"`
	SecureSettings          []core.SecureSetting `json:"secureSettings,omitempty"`
	NodeSets                []nodeSet            `json:"nodeSets"`
}

type eckAuth struct {
	FileRealm []secretSource `json:"fileRealm"`
	Roles     []secretSource `json:"roles"`
}

type secretSource struct {
	SecretName string `json:"secretName"`
}

type nodeSet struct {
	Name                 string                 `json:"name"`
	Count                int32                  `json:"count"`
	PodTemplate          corev1.PodTemplateSpec `json:"podTemplate"`
	VolumeClaimTemplates []claimTemplate        `json:"volumeClaimTemplates"`
}

type claimTemplate struct {
	Metadata metav1.ObjectMeta                `json:"metadata"`
	Spec     corev1.PersistentVolumeClaimSpec `json:"spec"`
}

type eckStatus struct {
	Health             string `json:"health,omitempty"`
	Phase              string `json:"phase,omitempty"`
	Version            string `json:"version,omitempty"`
	AvailableNodes     int32  `json:"availableNodes,omitempty"`
	ObservedGeneration int64  `json:"observedGeneration,omitempty"`
}

// storageSize is nil if the cluster does not exist.
func (s eckSpec) storageSize() *resource.Quantity {
	if len(s.NodeSets) == 0 || len(s.NodeSets[0].VolumeClaimTemplates) == 0 {
		return nil
	}
	return s.NodeSets[0].VolumeClaimTemplates[0].Spec.Resources.Requests.Storage()
}
