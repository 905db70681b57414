package schema

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fleetgate/fleetgate/internal/spelling"
)

// An UnknownField is one that the server would prune, or refuse in a strict request.
type UnknownField struct {
	// Path ends with the field's own name.
	Path string
	// Known lists the fields allowed beside it, sorted.
	Known []string
	// Suggestion is the known field that it looks like a misspelling of, if any.
	Suggestion string
}

// UnknownFields lists the fields of value that the schema lacks, under path, sorted.
func (s *Schema) UnknownFields(path *field.Path, value any) []UnknownField {
	unknown := s.root.unknownFields(value, false)
	for i := range unknown {
		if path == nil {
			unknown[i].Path = strings.TrimPrefix(unknown[i].Path, ".")
		} else {
			unknown[i].Path = path.String() + unknown[i].Path
		}
	}
	slices.SortFunc(unknown, func(a, b UnknownField) int { return cmp.Compare(a.Path, b.Path) })
	return unknown
}

// Prune removes the unknown fields of value, in place.
func (s *Schema) Prune(value any) { pruning.Prune(value, s.structural, s.resource) }

var noFields = node{Structural: &structuralschema.Structural{}}

// unknownFields builds paths on the way back, so that a clean value costs none.
func (n *node) unknownFields(value any, preserve bool) []UnknownField {
	if n == nil {
		if preserve {
			return nil
		}
		n = &noFields
	}
	preserve = preserve || n.XPreserveUnknownFields

	var unknown []UnknownField
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			switch child := n.field(name); {
			case n.resource && (name == "apiVersion" || name == "kind" || name == "metadata"):
			case child != nil || n.AdditionalProperties != nil:
				for _, below := range child.unknownFields(field, false) {
					below.Path = "." + name + below.Path
					unknown = append(unknown, below)
				}
			case !preserve:
				known := slices.Sorted(maps.Keys(n.properties))
				unknown = append(unknown, UnknownField{Path: "." + name, Known: known, Suggestion: spelling.Closest(name, known)})
			}
		}
	case []any:
		for i, item := range value {
			for _, below := range n.items.unknownFields(item, preserve) {
				below.Path = "[" + strconv.Itoa(i) + "]" + below.Path
				unknown = append(unknown, below)
			}
		}
	}
	return unknown
}
