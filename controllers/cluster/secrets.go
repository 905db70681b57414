package cluster

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// The Secrets that a cluster owns, by the suffix of their names.
const (
	adminSecret   = "camunda-admin"
	licenseMirror = "camunda-license"
	clientMirror  = "camunda-oidc-client"
)

const (
	adminUser   = "admin"
	usernameKey = "username"
	passwordKey = "password"
	emailKey    = "email"
)

func (in inputs) adminRef(key string) core.LocalSecretKeyRef {
	return core.LocalSecretKeyRef{Name: owned.Name(in.Name, adminSecret), Key: key}
}

func (in inputs) adminData(password []byte) map[string][]byte {
	email := cmp.Or(cmp.Or(in.Auth.Basic, &core.BasicAdmin{}).AdminEmail, "admin@example.com")
	return map[string][]byte{usernameKey: []byte(adminUser), passwordKey: password, emailKey: []byte(email)}
}

func (in inputs) secret(suffix string, data map[string][]byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: in.objectMeta(owned.Name(in.Name, suffix), suffix), Data: data}
}

// localRef returns where pods find a key that the platform config names: in
// that Secret if it is in their namespace, and else in its mirror.
func (in inputs) localRef(ref core.SecretKeyRef, mirror string) core.LocalSecretKeyRef {
	if ref.Namespace == in.namespace {
		return core.LocalSecretKeyRef{Name: ref.Name, Key: ref.Key}
	}
	return core.LocalSecretKeyRef{Name: owned.Name(in.Name, mirror), Key: ref.Key}
}

func (in inputs) clientSecretRef() core.LocalSecretKeyRef {
	if in.Auth.ClientSecretRef != nil {
		return *in.Auth.ClientSecretRef
	}
	return in.localRef(in.OIDC.ClientSecretRef, clientMirror)
}

// neededKey is a Secret key without which the cluster cannot run.
type neededKey struct {
	core.SecretKeyRef

	// mirror is the Secret that it is copied to, if it lives in another namespace.
	mirror string
}

func (in inputs) neededKeys() []neededKey {
	var needed []neededKey
	local := func(name string, keys ...string) {
		for _, key := range keys {
			needed = append(needed, neededKey{SecretKeyRef: core.SecretKeyRef{Namespace: in.namespace, Name: name, Key: key}})
		}
	}
	platform := func(ref core.SecretKeyRef, mirror string) {
		if ref.Namespace == in.namespace {
			mirror = ""
		}
		needed = append(needed, neededKey{ref, mirror})
	}

	if in.License != nil {
		platform(*in.License, licenseMirror)
	}
	if own := in.Auth.ClientSecretRef; in.OIDC != nil && own != nil {
		local(own.Name, own.Key)
	} else if in.OIDC != nil {
		platform(in.OIDC.ClientSecretRef, clientMirror)
	}
	if storage := in.elasticsearch; storage != nil {
		local(storage.CredentialsSecretRef.Name, storage.CredentialsSecretRef.UsernameKey, storage.CredentialsSecretRef.PasswordKey)
		if ca := storage.CASecretRef; ca != nil {
			local(ca.Name, ca.Key)
		}
	} else {
		local(in.database.CredentialsSecretRef.Name, in.database.CredentialsSecretRef.UsernameKey, in.database.CredentialsSecretRef.PasswordKey)
	}
	name, keys := bucketKeys(in.bucket)
	local(name, keys...)
	return needed
}

func bucketKeys(bucket *core.ObjectStorageConfigSpec) (secret string, keys []string) {
	switch {
	case bucket == nil:
	case bucket.S3 != nil && bucket.S3.Auth.Credentials != nil:
		ref := bucket.S3.Auth.Credentials.SecretRef
		return ref.Name, []string{ref.AccessKeyIDKey, ref.SecretAccessKeyKey}
	case bucket.GCS != nil && bucket.GCS.Auth.Credentials != nil:
		ref := bucket.GCS.Auth.Credentials.SecretRef
		return ref.Name, []string{ref.Key}
	case bucket.AzureBlob != nil && bucket.AzureBlob.Auth.Credentials != nil:
		ref := bucket.AzureBlob.Auth.Credentials.SecretRef
		return ref.Name, []string{ref.Key}
	}
	return "", nil
}
