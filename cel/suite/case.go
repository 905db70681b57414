// Package suite proves that CEL rules hold. It runs cases written in YAML
// against a real API server or in process, measures which rules they cover,
// lists the changes to a rule that no case notices, and explores every state
// that transition rules can reach. It works with any CRDs.
package suite

import (
	"fmt"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Position is a line in a file.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// File is one YAML document of cases.
type File struct {
	Path    string
	Cases   []*Case
	Excuses []*Excuse
}

// Case is a sequence of writes, each with the answer that it must get.
type Case struct {
	Position
	Name string

	base    *unstructured.Unstructured
	fixture Fixture
	steps   []step
}

func (c *Case) writes(kind schema.GroupKind) bool {
	is := func(object *unstructured.Unstructured) bool { return object != nil && identify(object).kind == kind }
	return is(c.base) || slices.ContainsFunc(c.fixture.Given, is) || slices.ContainsFunc(c.steps, func(s step) bool { return is(s.object) })
}

type step struct {
	Position
	verb        Verb
	subresource string
	// object stands in for the case's own object in this step.
	object      *unstructured.Unstructured
	mergePatch  map[string]any
	jsonPatch   jsonpatch.Patch
	propagation *metav1.DeletionPropagation
	as          *User
	dryRun      bool
	want        expectation
}

// User is who makes a write. A user may always make the write itself; Can
// lists what else an admission policy finds when it asks the authorizer.
type User struct {
	Name   string
	Groups []string
	Can    []Permission
}

// Permission is an RBAC rule, granted in one namespace or, without one, everywhere.
type Permission struct {
	rbacv1.PolicyRule
	Namespace string
}
