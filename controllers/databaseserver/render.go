package databaseserver

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// Each function here takes a server with a valid effective spec.

const (
	component         = "postgres"
	defaultRepository = "ghcr.io/cloudnative-pg/postgresql"
)

func accountName(s *core.DatabaseServer) string { return s.Name + "-postgres" }

// superuserSecretName is the Secret that CloudNativePG writes.
func superuserSecretName(s *core.DatabaseServer) string { return s.Name + "-superuser" }

func objectMeta(s *core.DatabaseServer, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.Namespace, Name: name, Labels: owned.Labels(owned.DatabaseServerLabel, s.Name, component)}
}

func renderAccount(s *core.DatabaseServer) *corev1.ServiceAccount {
	account := &corev1.ServiceAccount{ObjectMeta: objectMeta(s, accountName(s))}
	account.Annotations = s.Spec.ServiceAccount.Annotations
	return account
}

func renderCluster(s *core.DatabaseServer, images core.PlatformImages) *cnpgCluster {
	spec := s.Spec
	repository := strings.TrimSuffix(cmp.Or(string(images.Postgres), defaultRepository), "/")
	cluster := &cnpgCluster{
		ObjectMeta: objectMeta(s, s.Name),
		Spec: cnpgSpec{
			Instances:             *spec.Instances,
			ImageName:             repository + ":" + string(spec.Version),
			EnableSuperuserAccess: true,
			ServiceAccountName:    accountName(s),
			Storage:               storage{Size: spec.StorageSize, StorageClass: spec.StorageClassName},
			Resources:             spec.Resources,
			InheritedMetadata: inheritedMetadata{
				Labels:      labels.Merge(spec.PodLabels, owned.Selector(owned.DatabaseServerLabel, s.Name, component)),
				Annotations: spec.PodAnnotations,
			},
			Affinity: affinity{
				NodeAffinity:          spec.Scheduling.NodeAffinity,
				AdditionalPodAffinity: spec.Scheduling.PodAffinity,
				Tolerations:           spec.Scheduling.Tolerations,
			},
		},
	}
	if spec.WALStorageSize != nil {
		cluster.Spec.WALStorage = storage{Size: spec.WALStorageSize, StorageClass: spec.StorageClassName}
	}
	if spec.Suspend {
		cluster.Annotations = map[string]string{hibernation: "on"}
	}
	return cluster
}

func renderContract(s *core.DatabaseServer) *core.DatabaseServerConfig {
	return &core.DatabaseServerConfig{
		ObjectMeta: objectMeta(s, string(s.Spec.DatabaseServerConfig)),
		Spec: core.DatabaseServerConfigSpec{
			Engine:                    core.EnginePostgres,
			Host:                      s.Name + "-rw." + s.Namespace + ".svc",
			Port:                      5432,
			AdminCredentialsSecretRef: core.LocalCredentialsRef{Name: superuserSecretName(s)},
		},
	}
}
