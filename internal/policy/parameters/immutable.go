package parameters

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// removedImmutables finds the values marked self == oldSelf that an update takes
// away. CEL runs no rule on what is absent, so a claim could otherwise change
// such a value in two writes.
func removedImmutables(path *field.Path, props *apiextensionsv1.JSONSchemaProps, value, old any) []Problem {
	if old == nil {
		return nil
	}
	if at := slices.IndexFunc(props.XValidations, marksImmutable); at >= 0 && value == nil {
		return []Problem{{
			Path:   relative(path.String()),
			Detail: cmp.Or(props.XValidations[at].Message, "is immutable"),
			Hint:   "it cannot be removed once set",
		}}
	}
	fields, _ := value.(map[string]any)
	oldFields, _ := old.(map[string]any)
	var problems []Problem
	for _, name := range slices.Sorted(maps.Keys(oldFields)) {
		if property, ok := props.Properties[name]; ok {
			problems = append(problems, removedImmutables(path.Child(name), &property, fields[name], oldFields[name])...)
		}
	}
	return problems
}

func marksImmutable(rule apiextensionsv1.ValidationRule) bool {
	text := strings.Join(strings.Fields(rule.Rule), "")
	return text == "self==oldSelf" || text == "oldSelf==self"
}
