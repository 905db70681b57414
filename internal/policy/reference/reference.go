// Package reference lists the objects that an object names.
package reference

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/internal/policy"
)

// A Reference is a field that names another object.
type Reference struct {
	schema.GroupVersionKind

	Field string
	// Namespace is empty for a cluster-scoped kind.
	Namespace, Name string
	// Keys are those that a Secret must have.
	Keys []string
}

// Missing is a reference that leads nowhere.
type Missing struct {
	Reference

	// Key is the first key that a Secret lacks. It is empty if the object does not exist.
	Key string
}

// Violations turns missing references into warnings.
func Violations(missing []Missing) []policy.Violation {
	var violations []policy.Violation
	for _, m := range missing {
		v := policy.Violation{Reason: policy.InvalidReference, Field: m.Field, Hint: "create it, or fix the name"}
		if m.GroupVersionKind == Secret {
			v.Reason = policy.MissingSecret
		}
		object := fmt.Sprintf("%s %q", m.Kind, m.Name)
		if m.Namespace != "" {
			object += fmt.Sprintf(" in namespace %q", m.Namespace)
		}
		v.Message = object + " does not exist"
		if m.Key != "" {
			v.Message, v.Hint = fmt.Sprintf("%s has no key %q", object, m.Key), "add it, or fix the key"
		}
		violations = append(violations, v)
	}
	return violations
}
