package engine

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
)

// An Operation is a kind of write.
type Operation string

// The operations. An update replaces the whole object, whatever its resourceVersion.
const (
	Create       Operation = "create"
	Update       Operation = "update"
	UpdateStatus Operation = "status"
	Delete       Operation = "delete"
)

// A Request is one write. Its objects are never changed. Integers in them must be
// int64, as Kubernetes' own decoders give them. No namespace means "default".
type Request struct {
	Operation Operation
	// Object is what the client sends. A delete has none.
	Object *unstructured.Unstructured
	// OldObject is what is stored. A create has none. It is pruned and defaulted
	// as on a read, so an earlier manifest serves as well as an earlier result.
	OldObject *unstructured.Unstructured

	// Subresource routes an update of a built-in kind, such as "finalize" for a Namespace.
	Subresource string
	// DryRun is shown to policies. Webhooks always see a dry run.
	DryRun bool
	// PropagationPolicy, of a delete, is shown to policies.
	PropagationPolicy *metav1.DeletionPropagation
	// Until, if set, is the last stage to run.
	Until Stage

	// User and Authorizer describe the caller. A policy whose outcome depends
	// on one that is nil is reported in [Result.NotRun].
	User       user.Info
	Authorizer authorizer.UnconditionalAuthorizer
	// Cluster holds namespaces, policies' parameters and whatever webhooks
	// read. A namespace that it lacks is taken to exist without labels.
	Cluster Objects
	// Observe, if set, is told how each rule that ran fared. A rule on the
	// items of a list may pass and refuse in one write.
	Observe func(RuleID, Outcome)
}

func (r Request) subject() (*unstructured.Unstructured, error) {
	switch hasNew, hasOld := r.Object != nil, r.OldObject != nil; {
	case r.Operation == Create && hasNew && !hasOld, (r.Operation == Update || r.Operation == UpdateStatus) && hasNew && hasOld:
		return r.Object, nil
	case r.Operation == Delete && hasOld:
		return r.OldObject, nil
	}
	return nil, fmt.Errorf("invalid %q request: a create takes Object, a delete OldObject, and an update both", r.Operation)
}

// A Stage is a step of admission that can refuse.
type Stage string

// The stages, in order.
const (
	Decoding   Stage = "decoding"
	Validation Stage = "validation"
	Policies   Stage = "policies"
	Webhooks   Stage = "webhooks"
)

// A Result is the server's answer.
type Result struct {
	Admitted bool
	// Stage is the one that refused, and Causes its reasons, in a stable order.
	// Where several policies or webhooks refuse, all are here; a server names one.
	Stage    Stage
	Causes   []Cause
	Warnings []string
	// NotRun names each check that was left out, and why.
	NotRun []string
	// Schemaless marks a built-in kind, of which only the metadata was validated.
	Schemaless bool
	// Object is what would be stored. It is nil if the write is refused or removes the object.
	Object *unstructured.Unstructured
}

// A Cause is one reason for a refusal, as in the details of the server's Status.
type Cause struct {
	// Field is empty for the object as a whole.
	Field   string
	Message string
	// Suggestion is the name that an unknown field was probably meant to have.
	Suggestion string
}

func causesOf(errs field.ErrorList) []Cause {
	var causes []Cause
	for _, err := range errs {
		causes = append(causes, Cause{Field: fieldName(err.Field), Message: err.ErrorBody()})
	}
	return causes
}

// fieldName undoes the way in which the libraries print an empty path.
func fieldName(path string) string {
	if path == "<nil>" {
		return ""
	}
	return path
}
