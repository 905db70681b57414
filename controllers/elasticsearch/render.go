package elasticsearch

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// Each function here takes a cluster with a valid effective spec.

const (
	component = "elasticsearch"
	// user names Camunda's user and its role.
	user = "camunda"

	roles = user + `:
  cluster: [monitor, manage, manage_index_templates, manage_ilm, manage_pipeline, create_snapshot, monitor_snapshot]
  indices:
    - names: ["*"]
      privileges: [create_index, delete_index, read, write, manage, manage_ilm]
`
)

// eckName is the cluster's name, cut and hashed if ECK would refuse it.
func eckName(c *core.ElasticsearchCluster) string { return owned.Shorten(c.Name, maxECKName, 8) }

func userSecretName(c *core.ElasticsearchCluster) string  { return owned.Name(c.Name, "es-user") }
func rolesSecretName(c *core.ElasticsearchCluster) string { return owned.Name(c.Name, "es-roles") }

// accountName is empty if the pods run as the namespace's default.
func accountName(c *core.ElasticsearchCluster) string {
	if c.Spec.ServiceAccount == nil {
		return ""
	}
	return cmp.Or(string(c.Spec.ServiceAccount.Name), owned.Name(c.Name, "es"))
}

func objectMeta(c *core.ElasticsearchCluster, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.Namespace, Name: name, Labels: owned.Labels(owned.ElasticsearchClusterLabel, c.Name, component)}
}

func renderUser(c *core.ElasticsearchCluster, password []byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: objectMeta(c, userSecretName(c)),
		Data:       map[string][]byte{corev1.BasicAuthUsernameKey: []byte(user), corev1.BasicAuthPasswordKey: password, "roles": []byte(user)},
	}
}

func renderRoles(c *core.ElasticsearchCluster) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: objectMeta(c, rolesSecretName(c)), Data: map[string][]byte{"roles.yml": []byte(roles)}}
}

func renderAccount(c *core.ElasticsearchCluster) *corev1.ServiceAccount {
	account := &corev1.ServiceAccount{ObjectMeta: objectMeta(c, accountName(c))}
	account.Annotations = c.Spec.ServiceAccount.Annotations
	return account
}

func renderCluster(c *core.ElasticsearchCluster) *eckCluster {
	policy := deleteVolumes
	if retains(c.Spec) {
		policy = retainVolumes
	}
	return &eckCluster{
		ObjectMeta: objectMeta(c, eckName(c)),
		Spec: eckSpec{
			Version:                 string(c.Spec.Version),
			VolumeClaimDeletePolicy: policy,
			Auth:                    eckAuth{FileRealm: []secretSource{{userSecretName(c)}}, Roles: []secretSource{{rolesSecretName(c)}}},
			SecureSettings:          c.Spec.SecureSettings,
			NodeSets: []nodeSet{{
				Name:        "default",
				Count:       *c.Spec.Replicas,
				PodTemplate: renderPod(c),
				VolumeClaimTemplates: []claimTemplate{{
					Metadata: metav1.ObjectMeta{Name: "elasticsearch-data", Labels: selector(c)},
					Spec: corev1.PersistentVolumeClaimSpec{
						AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
						StorageClassName: c.Spec.StorageClassName,
						Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: *c.Spec.StorageSize}},
					},
				}},
			}},
		},
	}
}

func selector(c *core.ElasticsearchCluster) map[string]string {
	return owned.Selector(owned.ElasticsearchClusterLabel, c.Name, component)
}

func renderPod(c *core.ElasticsearchCluster) corev1.PodTemplateSpec {
	scheduling := c.Spec.Scheduling
	pod := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labels.Merge(c.Spec.PodLabels, selector(c)), Annotations: c.Spec.PodAnnotations},
		Spec: corev1.PodSpec{
			ServiceAccountName: accountName(c),
			Tolerations:        scheduling.Tolerations,
			Containers: []corev1.Container{{
				Name:      "elasticsearch",
				Env:       c.Spec.ExtraEnv,
				EnvFrom:   c.Spec.ExtraEnvFrom,
				Resources: *cmp.Or(c.Spec.Resources, &corev1.ResourceRequirements{}),
			}},
		},
	}
	// Any affinity, even an empty one, turns off ECK's default of spreading the nodes.
	if scheduling.NodeAffinity != nil || scheduling.PodAffinity != nil {
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: scheduling.NodeAffinity, PodAffinity: scheduling.PodAffinity}
	}
	return pod
}

func renderContract(c *core.ElasticsearchCluster) *core.SecondaryStorageConfig {
	return &core.SecondaryStorageConfig{
		ObjectMeta: objectMeta(c, string(c.Spec.SecondaryStorageConfig)),
		Spec: core.SecondaryStorageConfigSpec{
			Type: core.StorageElasticsearch,
			Elasticsearch: &core.ElasticsearchStorage{
				Endpoint:             fmt.Sprintf("https://%s-es-http.%s.svc:9200", eckName(c), c.Namespace),
				CredentialsSecretRef: core.LocalCredentialsRef{Name: userSecretName(c)},
				CASecretRef:          &core.LocalSecretKeyRef{Name: eckName(c) + "-es-http-certs-public", Key: "ca.crt"},
				NodeCount:            c.Spec.Replicas,
			},
		},
	}
}
