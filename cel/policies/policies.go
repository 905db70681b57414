// Package policies holds fleetgate's ValidatingAdmissionPolicies: the rules that
// need a DELETE, all of an object's metadata, or the caller.
package policies

import (
	"embed"
	"fmt"
	"io/fs"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// A Set is a group of policies that are installed together.
type Set string

const (
	// Protection keeps reservations and marked claims from being deleted. It
	// holds in every installation, and must outlive it.
	Protection Set = "protection"
	// Tenancy keeps tenants from getting round their Environment. It needs the
	// operators to hold the verbs manage and serve, so it is off in gate-only mode.
	Tenancy Set = "tenancy"
	// Ordering keeps Kubernetes' collectors off a claim's children. It must not
	// be installed without the reconciler that deletes them instead.
	Ordering Set = "ordering"
)

//go:embed protection tenancy ordering
var files embed.FS

// A Policy comes with the binding that puts it in force.
type Policy struct {
	Policy  *registrationv1.ValidatingAdmissionPolicy
	Binding *registrationv1.ValidatingAdmissionPolicyBinding
}

// Objects returns a new copy of the policies of those sets, or of all if none is named.
func Objects(sets ...Set) ([]Policy, error) {
	if len(sets) == 0 {
		sets = []Set{Protection, Tenancy, Ordering}
	}
	var policies []Policy
	for _, set := range sets {
		entries, err := fs.ReadDir(files, string(set))
		if err != nil {
			return nil, fmt.Errorf("unknown set of policies %q", set)
		}
		for _, entry := range entries {
			policy, err := read(string(set) + "/" + entry.Name())
			if err != nil {
				return nil, err
			}
			policies = append(policies, Policy{Policy: policy, Binding: bind(policy)})
		}
	}
	return policies, nil
}

func read(file string) (*registrationv1.ValidatingAdmissionPolicy, error) {
	data, err := files.ReadFile(file)
	if err != nil {
		return nil, err
	}
	policy := &registrationv1.ValidatingAdmissionPolicy{}
	if err := yaml.UnmarshalStrict(data, policy); err != nil {
		return nil, fmt.Errorf("parse %s: %w", file, err)
	}
	return policy, nil
}

func bind(policy *registrationv1.ValidatingAdmissionPolicy) *registrationv1.ValidatingAdmissionPolicyBinding {
	return &registrationv1.ValidatingAdmissionPolicyBinding{
		TypeMeta:   metav1.TypeMeta{APIVersion: policy.APIVersion, Kind: "ValidatingAdmissionPolicyBinding"},
		ObjectMeta: metav1.ObjectMeta{Name: policy.Name},
		Spec: registrationv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName:        policy.Name,
			ValidationActions: []registrationv1.ValidationAction{registrationv1.Deny},
		},
	}
}
