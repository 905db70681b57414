package crds_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/crds"
)

// The steps of a path that are not field names.
const (
	anyItem = "[]"
	anyKey  = "{}"
)

// A node is one place in the schema of a kind.
type node struct {
	kind schema.GroupVersionKind
	path []string
	*apiextensionsv1.JSONSchemaProps
}

func (n node) String() string { return n.kind.Kind + " " + strings.Join(n.path, ".") }

func (n node) children() []node {
	var children []node
	add := func(step string, props *apiextensionsv1.JSONSchemaProps) {
		children = append(children, node{n.kind, append(slices.Clone(n.path), step), props})
	}
	for _, name := range slices.Sorted(maps.Keys(n.Properties)) {
		add(name, new(n.Properties[name]))
	}
	if n.Items != nil {
		add(anyItem, n.Items.Schema)
	}
	if n.AdditionalProperties != nil && n.AdditionalProperties.Schema != nil {
		add(anyKey, n.AdditionalProperties.Schema)
	}
	return children
}

func (n node) withDescendants() []node {
	all := []node{n}
	for _, child := range n.children() {
		all = append(all, child.withDescendants()...)
	}
	return all
}

func allNodes(t testing.TB) []node {
	definitions, err := crds.Definitions()
	require.NoError(t, err)
	var all []node
	for _, crd := range definitions {
		for _, version := range crd.Spec.Versions {
			kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
			all = append(all, node{kind: kind, JSONSchemaProps: version.Schema.OpenAPIV3Schema}.withDescendants()...)
		}
	}
	require.NotEmpty(t, all)
	return all
}
