package cluster

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const configHashAnnotation = "camunda.io/config-hash"

// secretUse is one key that a pod reads, or all keys of the Secret if key is empty.
type secretUse struct{ name, key string }

func secretsInUse(pod corev1.PodSpec) []secretUse {
	var uses []secretUse
	for _, variable := range pod.Containers[0].Env {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			uses = append(uses, secretUse{from.SecretKeyRef.Name, from.SecretKeyRef.Key})
		}
	}
	for _, source := range pod.Containers[0].EnvFrom {
		if source.SecretRef != nil {
			uses = append(uses, secretUse{name: source.SecretRef.Name})
		}
	}
	for _, volume := range pod.Volumes {
		if volume.Secret != nil {
			uses = append(uses, secretUse{volume.Secret.SecretName, volume.Secret.Items[0].Key})
		}
	}
	return uses
}

// stampConfigHash makes the template change whenever a value that its pods read
// at start does. find returns nil for a Secret that does not exist.
func stampConfigHash(template *corev1.PodTemplateSpec, find func(name string) (*corev1.Secret, error)) error {
	config := []any{template.Spec.Containers[0].Env, template.Spec.Containers[0].EnvFrom}
	for _, use := range secretsInUse(template.Spec) {
		secret, err := find(use.name)
		// The UID is a salt: who may read only pods cannot test guesses against the hash.
		switch {
		case err != nil:
			return err
		case secret == nil:
			config = append(config, nil)
		case use.key == "":
			config = append(config, secret.UID, secret.Data)
		default:
			config = append(config, secret.UID, secret.Data[use.key])
		}
	}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(config); err != nil {
		return err
	}
	metav1.SetMetaDataAnnotation(&template.ObjectMeta, configHashAnnotation, hex.EncodeToString(hash.Sum(nil)[:8]))
	return nil
}
