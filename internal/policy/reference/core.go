package reference

import (
	"fmt"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// Secret is the kind of a reference that has keys.
var Secret = corev1.SchemeGroupVersion.WithKind("Secret")

type target struct {
	kind       string
	namespaced bool
}

// targets says what a field of the core API names. A field name means the same
// in every kind, but for those that are listed with their kind.
var targets = map[string]target{
	"platformConfigRef":  {"CamundaPlatformConfig", false},
	"releaseRef":         {"CamundaRelease", false},
	"managementAuthRef":  {"ManagementAuthConfig", false},
	"storageRef":         {"SecondaryStorageConfig", true},
	"backupStorageRef":   {"ObjectStorageConfig", true},
	"documentStorageRef": {"ObjectStorageConfig", true},
	"snapshotStorageRef": {"ObjectStorageConfig", true},
	"objectStorageRef":   {"ObjectStorageConfig", true},
	"serverRef":          {"DatabaseServerConfig", true},
	"databaseConfigRef":  {"DatabaseConfig", true},
	"clusterRef":         {"CamundaCluster", true},
	"targetClusterRef":   {"CamundaCluster", true},

	"CamundaCluster.presetRef":              {"CamundaClusterPreset", false},
	"ElasticsearchCluster.presetRef":        {"ElasticsearchClusterPreset", false},
	"DatabaseServer.presetRef":              {"DatabaseServerPreset", false},
	"LogicalRestoreElasticsearch.backupRef": {"LogicalBackupElasticsearch", true},
	"LogicalRestoreRDBMS.backupRef":         {"LogicalBackupRDBMS", true},
}

var corePackage = reflect.TypeFor[core.ClusterSpec]().PkgPath()

// OfCore lists the references in the spec of any core.camunda.io object. Those
// of a preset that resolve in the namespace of each user are left out.
func OfCore(object metav1.Object) []Reference {
	value := reflect.ValueOf(object).Elem()
	w := walker{kind: value.Type().Name(), namespace: object.GetNamespace()}
	w.walk("spec", "spec", value.FieldByName("Spec"))
	return w.found
}

type walker struct {
	kind, namespace string
	found           []Reference
}

func (w *walker) walk(path, name string, value reflect.Value) {
	if value = reflect.Indirect(value); !value.IsValid() || value.IsZero() {
		return
	}
	switch v := value.Interface().(type) {
	case core.SecretKeyRef:
		w.secret(path, v.Namespace, v.Name, v.Key)
	case core.LocalSecretKeyRef:
		w.secret(path, w.namespace, v.Name, v.Key)
	case core.LocalCredentialsRef:
		w.secret(path, w.namespace, v.Name, v.UsernameKey, v.PasswordKey)
	case core.S3SecretRef:
		w.secret(path, w.namespace, v.Name, v.AccessKeyIDKey, v.SecretAccessKeyKey)
	case []core.SecureSetting:
		for i, setting := range v {
			keys := make([]string, len(setting.Entries))
			for j, entry := range setting.Entries {
				keys[j] = entry.Key
			}
			w.secret(fmt.Sprintf("%s[%d].secretName", path, i), w.namespace, setting.SecretName, keys...)
		}
	case core.NameRef:
		w.object(path, name, v.Name)
	case core.Ref:
		w.object(path, name, string(v))
	case string:
		w.object(path, name, v)
	default:
		if value.Kind() == reflect.Struct && value.Type().PkgPath() == corePackage {
			w.fields(path, value)
		}
	}
}

func (w *walker) fields(path string, value reflect.Value) {
	for i := range value.NumField() {
		name, _, _ := strings.Cut(value.Type().Field(i).Tag.Get("json"), ",")
		w.walk(strings.TrimSuffix(path+"."+name, "."), name, value.Field(i))
	}
}

func (w *walker) secret(path, namespace, name string, keys ...string) {
	if namespace != "" {
		w.found = append(w.found, Reference{GroupVersionKind: Secret, Field: path, Namespace: namespace, Name: name, Keys: keys})
	}
}

func (w *walker) object(path, field, name string) {
	to, ok := targets[field]
	if !ok {
		to, ok = targets[w.kind+"."+field]
	}
	if !ok || to.namespaced && w.namespace == "" {
		return
	}
	reference := Reference{GroupVersionKind: core.GroupVersion.WithKind(to.kind), Field: path, Name: name}
	if to.namespaced {
		reference.Namespace = w.namespace
	}
	w.found = append(w.found, reference)
}
