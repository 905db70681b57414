package rulelint

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/utils/ptr"

	"github.com/fleetgate/fleetgate/internal/celsyntax"
)

func traps(n *node, rule apiextensions.ValidationRule) []string {
	expr, err := celsyntax.Parse(rule.Rule)
	if err != nil {
		return nil
	}
	reads := readsOf(n, expr)
	found := slices.Concat(selfComparisons(expr), unbounded(n, reads))
	if !slices.ContainsFunc(reads, func(r read) bool { return r.old }) || ptr.Deref(rule.OptionalOldSelf, false) || unkeyedList(n) != nil {
		return found
	}
	if isListKey(n) {
		return append(found, fmt.Sprintf("the rule can never fire: %s is a key of its list, so an item with another value is another item", n))
	}
	if optional := unguarded(n); optional != nil {
		found = append(found, fmt.Sprintf("%s can be unset and set again, which skips the rule; require it, or compare has() of old and new in a rule on its parent", optional))
	}
	return found
}

func selfComparisons(expr ast.Expr) []string {
	var found []string
	children := celsyntax.Children(expr)
	switch celsyntax.Function(expr) {
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		if celsyntax.Print(children[0]) == celsyntax.Print(children[1]) {
			found = append(found, celsyntax.Print(expr)+" compares a value with itself")
		}
	}
	for _, child := range children {
		found = append(found, selfComparisons(child)...)
	}
	return found
}

// unbounded names the lists and maps without a limit that a rule runs over.
func unbounded(n *node, reads []read) []string {
	var collections []*node
	for above := n.parent; above != nil; above = above.parent {
		collections = append(collections, above)
	}
	for _, r := range reads {
		if !r.shallow {
			collections = append(collections, r.node)
		}
	}
	var found []string
	for _, c := range collections {
		limit := ""
		switch {
		case c.schema.Type == "array" && c.schema.MaxItems == nil:
			limit = "maxItems"
		case c.schema.AdditionalProperties != nil && c.schema.MaxProperties == nil:
			limit = "maxProperties"
		default:
			continue
		}
		trap := fmt.Sprintf("%s has no %s, so the cost is estimated for a request of the largest size", c, limit)
		if !slices.Contains(found, trap) {
			found = append(found, trap)
		}
	}
	return found
}

// unkeyedList returns a list above n whose old and new items cannot be paired.
func unkeyedList(n *node) *node {
	for ; n.parent != nil; n = n.parent {
		if n.step == anyItem && ptr.Deref(n.parent.schema.XListType, "") != "map" {
			return n.parent
		}
	}
	return nil
}

func isListKey(n *node) bool {
	return n.parent != nil && n.parent.step == anyItem && slices.Contains(n.parent.parent.schema.XListMapKeys, n.step)
}

// unguarded returns an optional field at or above n whose removal no rule
// sees. It stops at a list or map, whose entries are meant to come and go.
func unguarded(n *node) *node {
	for ; n.parent != nil && n.step != anyItem && n.step != anyValue; n = n.parent {
		if n.schema.Default == nil && !slices.Contains(n.parent.schema.Required, n.step) && !guarded(n) {
			return n
		}
	}
	return nil
}

// guarded reports whether a rule above the field reads its old value.
func guarded(field *node) bool {
	steps := field.steps()
	for above := field.parent; above != nil; above = above.parent {
		for _, rule := range above.schema.XValidations {
			expr, err := celsyntax.Parse(rule.Rule)
			if err == nil && slices.ContainsFunc(readsOf(above, expr), func(r read) bool {
				return r.old && (startsWith(r.steps(), steps) || !r.shallow && startsWith(steps, r.steps()))
			}) {
				return true
			}
		}
	}
	return false
}

func startsWith(steps, prefix []string) bool {
	return len(steps) >= len(prefix) && slices.Equal(steps[:len(prefix)], prefix)
}
