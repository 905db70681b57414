// Package crddiff finds the changes between two sets of CRDs that break stored objects or clients.
package crddiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Change is one breaking change.
type Change struct {
	CRD     string `json:"crd"`
	Version string `json:"version,omitempty"`
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
}

func (c Change) String() string {
	return strings.Join(strings.Fields(c.CRD+" "+c.Version+" "+c.Field), " ") + ": " + c.Message
}

// Compare lists what breaks when after replaces before, in a stable order.
func Compare(before, after []*apiextensionsv1.CustomResourceDefinition) []Change {
	var changes []Change
	for _, old := range before {
		at := place{Change{CRD: old.Name}, &changes}
		i := slices.IndexFunc(after, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Name == old.Name })
		if i < 0 {
			at.report("the CRD is removed")
			continue
		}
		at.definition(old.Spec, after[i].Spec)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.CRD, b.CRD) })
	return changes
}

// place is where in a CRD the comparison stands.
type place struct {
	Change
	changes *[]Change
}

func (p place) report(format string, args ...any) {
	p.Message = fmt.Sprintf(format, args...)
	*p.changes = append(*p.changes, p.Change)
}

func (p place) changed(what, before, after string) {
	if before != after {
		p.report("%s changes from %s to %s", what, cmp.Or(before, "none"), cmp.Or(after, "none"))
	}
}

func (p place) definition(before, after apiextensionsv1.CustomResourceDefinitionSpec) {
	p.changed("the scope", string(before.Scope), string(after.Scope))
	p.changed("the kind", before.Names.Kind, after.Names.Kind)
	for _, name := range before.Names.ShortNames {
		if !slices.Contains(after.Names.ShortNames, name) {
			p.report("the short name %s is removed", name)
		}
	}
	for _, old := range before.Versions {
		p.Version = old.Name
		i := slices.IndexFunc(after.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == old.Name })
		if i < 0 {
			p.report("the version is removed")
			continue
		}
		p.version(old, after.Versions[i])
	}
}

func (p place) version(before, after apiextensionsv1.CustomResourceDefinitionVersion) {
	if before.Served && !after.Served {
		p.report("the version is no longer served")
	}
	was, is := subresources(before), subresources(after)
	if was.Status == nil && is.Status != nil {
		p.report("the status subresource is added, so an update of the object no longer writes status")
	}
	if was.Status != nil && is.Status == nil {
		p.report("the status subresource is removed")
	}
	if was.Scale != nil && is.Scale == nil {
		p.report("the scale subresource is removed")
	}
	for _, field := range before.SelectableFields {
		if !slices.Contains(after.SelectableFields, field) {
			p.report("%s is no longer selectable", field.JSONPath)
		}
	}
	p.schema(root(before), root(after))
}

func subresources(version apiextensionsv1.CustomResourceDefinitionVersion) *apiextensionsv1.CustomResourceSubresources {
	return cmp.Or(version.Subresources, &apiextensionsv1.CustomResourceSubresources{})
}

func root(version apiextensionsv1.CustomResourceDefinitionVersion) *props {
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return &props{}
	}
	return version.Schema.OpenAPIV3Schema
}
