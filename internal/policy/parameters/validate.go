package parameters

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fleetgate/fleetgate/cel/schema"
	"github.com/fleetgate/fleetgate/internal/policy"
)

// A Problem is one way in which parameters break their schema.
type Problem struct {
	// Path leads from the parameters to the value, such as "overrides.replicas".
	// It is empty for a rule on all of them.
	Path   string
	Detail string
	Hint   string
	// Missing marks a required value that is absent.
	Missing bool
}

// Parameter returns the name of the parameter that the problem lies in.
func (p Problem) Parameter() string {
	if end := strings.IndexAny(p.Path, ".["); end >= 0 {
		return p.Path[:end]
	}
	return p.Path
}

// Violation places the problem below the field that holds the parameters of a registration.
func (p Problem) Violation(reason policy.Reason, parent, registration string) policy.Violation {
	v := policy.Violation{Reason: reason, Field: parent, Hint: p.Hint}
	if p.Path == "" {
		v.Message = fmt.Sprintf("the parameters of registration %q: %s", registration, p.Detail)
		return v
	}
	v.Field += "." + p.Path
	v.Message = fmt.Sprintf("parameter %q of registration %q: %s", p.Path, registration, p.Detail)
	return v
}

// Validate judges merged parameters, with the schema's defaults. If previous is
// not nil, transition rules run, and a problem that previous had already is left
// out: a schema that changed later must not block what exists.
func (s *Schema) Validate(ctx context.Context, values, previous Values) []Problem {
	if s == nil {
		return nil
	}
	problems := validate(ctx, s.whole, values, previous)
	if previous == nil {
		return problems
	}
	if len(problems) > 0 {
		known := validate(ctx, s.whole, previous, nil)
		problems = slices.DeleteFunc(problems, func(p Problem) bool {
			name := p.Parameter()
			return slices.Contains(known, p) && (name == "" || Equal(values[name], previous[name]))
		})
	}
	return append(problems, removedImmutables(root, s.props, defaulted(s.whole, values), defaulted(s.whole, previous))...)
}

// ValidatePart judges some parameters, each by itself.
func (s *Schema) ValidatePart(ctx context.Context, values Values) []Problem {
	if s == nil {
		return nil
	}
	return validate(ctx, s.part, values, nil)
}

// AcceptsItem reports whether a parameter is a list that can hold the item.
func (s *Schema) AcceptsItem(ctx context.Context, name string, item json.RawMessage) bool {
	if s == nil || s.props.Properties[name].Type != "array" || len(item) > policy.MaxParametersBytes {
		return false
	}
	problems := s.ValidatePart(ctx, Values{name: Encode([]json.RawMessage{item})})
	// A problem of the list as a whole, such as its length, depends on what else is picked.
	return !slices.ContainsFunc(problems, func(p Problem) bool { return p.Path != name })
}

var root = field.NewPath("parameters")

func validate(ctx context.Context, s *schema.Schema, values, previous Values) []Problem {
	var problems []Problem
	value := defaulted(s, values)
	for _, unknown := range s.UnknownFields(root, value) {
		name := unknown.Path[strings.LastIndex(unknown.Path, ".")+1:]
		problems = append(problems, Problem{
			Path:   relative(unknown.Path),
			Detail: "the schema has no such name",
			Hint:   policy.Choose(name, "known", unknown.Known),
		})
	}
	s.Prune(value)

	var old any
	if previous != nil {
		old = defaulted(s, previous)
		s.Prune(old)
	}
	for _, err := range s.Validate(ctx, root, value, old) {
		if !strings.HasPrefix(err.Detail, "some validation rules were not checked") {
			problems = append(problems, Problem{Path: relative(err.Field), Detail: Describe(err), Missing: err.Type == field.ErrorTypeRequired})
		}
	}
	return problems
}

func defaulted(s *schema.Schema, values Values) any {
	value := make(map[string]any, len(values))
	for name, text := range values {
		value[name] = decode(text)
	}
	s.Default(value)
	return value
}

func relative(path string) string {
	rest, ok := strings.CutPrefix(path, root.String())
	if !ok {
		return ""
	}
	// The server spells a key of an open map in brackets.
	if key, below, found := strings.Cut(rest, "]"); found && strings.HasPrefix(key, "[") {
		return key[1:] + below
	}
	return strings.TrimPrefix(rest, ".")
}
