package suite

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Target is what answers the writes of a case.
type Target interface {
	// Open starts a case, once the fixture's objects exist.
	Open(ctx context.Context, fixture Fixture) (Session, error)
}

// Session holds the objects of one case.
type Session interface {
	// Get returns the stored object of that identity, or nil.
	Get(ctx context.Context, like *unstructured.Unstructured) (*unstructured.Unstructured, error)
	// Write returns an error only if the write got no verdict.
	Write(ctx context.Context, write Write) (Outcome, error)
	// Patience is how long a verdict may lag behind earlier writes.
	Patience() time.Duration
	// Close removes what the case wrote.
	Close(ctx context.Context) error
}

// Fixture is what surrounds a case.
type Fixture struct {
	// Given exist before the first write. Namespaces come first.
	Given []*unstructured.Unstructured
	// Cleanup is a merge patch that makes objects of CleanupKind deletable.
	Cleanup     map[string]any
	CleanupKind schema.GroupKind
}

// Verb is the RBAC verb of a write.
type Verb string

// The verbs that a case can use.
const (
	Create Verb = "create"
	Update Verb = "update"
	Delete Verb = "delete"
)

// Write is one request.
type Write struct {
	Verb        Verb
	Subresource string
	Object      *unstructured.Unstructured
	// As is nil for the cluster's administrator.
	As     *User
	DryRun bool
	// Propagation may be set on a delete.
	Propagation *metav1.DeletionPropagation
}

// Outcome is the answer to a write. It was admitted if it has no causes.
type Outcome struct {
	Causes   []Cause
	Warnings []string
	// Stored is the object after an admitted create or update.
	Stored *unstructured.Unstructured
}

// Cause is one reason for a refusal.
type Cause struct {
	Field   string `json:"field,omitempty"`
	Message string `json:"message,omitempty"`
}

func (c Cause) String() string {
	if c.Field == "" {
		return c.Message
	}
	return c.Field + ": " + c.Message
}

type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

var (
	namespaceKind = schema.GroupKind{Kind: "Namespace"}
	crdKind       = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
)

func identify(object *unstructured.Unstructured) identity {
	return identity{object.GroupVersionKind().GroupKind(), object.GetNamespace(), object.GetName()}
}

func (id identity) String() string {
	if id.namespace == "" {
		return id.kind.Kind + " " + id.name
	}
	return id.kind.Kind + " " + id.namespace + "/" + id.name
}
