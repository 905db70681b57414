package cluster

import (
	"cmp"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// account is the ServiceAccount of some pods. The zero value is the namespace's default.
type account struct {
	name, component string
	create          bool
	annotations     map[string]string
}

// accountOf never gives Connectors the cluster's account: they run the code of
// process authors, which must not reach the backups.
func (in inputs) accountOf(component string) account {
	if component == connectors {
		if !*in.Connectors.Enabled || in.Connectors.ServiceAccount == nil {
			return account{}
		}
		return in.newAccount(connectors, *in.Connectors.ServiceAccount, nil)
	}
	binding, usesIdentity := workloadIdentity(in.bucket)
	if in.ServiceAccount == nil && !usesIdentity {
		return account{}
	}
	return in.newAccount("camunda", *cmp.Or(in.ServiceAccount, &core.ServiceAccount{}), binding)
}

func (in inputs) newAccount(component string, spec core.ServiceAccount, binding map[string]string) account {
	return account{
		name:        cmp.Or(string(spec.Name), owned.Name(in.Name, component)),
		component:   component,
		create:      spec.Create == nil || *spec.Create,
		annotations: union(binding, spec.Annotations),
	}
}

func (in inputs) accounts() []account {
	return []account{in.accountOf(zeebe), in.accountOf(connectors)}
}

func (in inputs) serviceAccounts() []*corev1.ServiceAccount {
	var rendered []*corev1.ServiceAccount
	for _, a := range in.accounts() {
		if a.create {
			meta := in.objectMeta(a.name, a.component)
			meta.Annotations = a.annotations
			rendered = append(rendered, &corev1.ServiceAccount{ObjectMeta: meta})
		}
	}
	return rendered
}

// workloadIdentity reports whether pods reach the bucket as their
// ServiceAccount, and returns the annotation that binds it to a named identity.
func workloadIdentity(bucket *core.ObjectStorageConfigSpec) (binding map[string]string, used bool) {
	var key, identity string
	switch {
	case bucket == nil:
	case bucket.S3 != nil:
		used, key = bucket.S3.Auth.Credentials == nil, "eks.amazonaws.com/role-arn"
		identity = cmp.Or(bucket.S3.Auth.WorkloadIdentity, &core.S3WorkloadIdentity{}).RoleARN
	case bucket.GCS != nil:
		used, key = bucket.GCS.Auth.Credentials == nil, "iam.gke.io/gcp-service-account"
		identity = cmp.Or(bucket.GCS.Auth.WorkloadIdentity, &core.GCSWorkloadIdentity{}).ServiceAccountEmail
	case bucket.AzureBlob != nil:
		used, key = bucket.AzureBlob.Auth.Credentials == nil, "azure.workload.identity/client-id"
		identity = cmp.Or(bucket.AzureBlob.Auth.WorkloadIdentity, &core.AzureBlobWorkloadIdentity{}).ClientID
	}
	if identity == "" {
		return nil, used
	}
	return map[string]string{key: identity}, used
}

// identityLabels returns the label without which Azure gives a pod no token.
func (in inputs) identityLabels(component string) map[string]string {
	if _, used := workloadIdentity(in.bucket); !used || in.bucket.AzureBlob == nil || component != zeebe {
		return nil
	}
	return map[string]string{"azure.workload.identity/use": "true"}
}

// union returns a new map in which later layers win, or nil if all are empty.
func union(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	if len(merged) == 0 {
		return nil
	}
	return merged
}
