package schema

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// Validate checks a defaulted value against the schema, its list types and its
// rules, and returns the errors under path, sorted. If old is not nil, transition
// rules run too, and what was already invalid and has not changed is let through.
func (s *Schema) Validate(ctx context.Context, path *field.Path, value, old any) field.ErrorList {
	return s.ValidateWrite(ctx, Write{Path: path, Value: value, Old: old})
}

// A Write holds what [Schema.Validate] takes, and what a whole resource needs besides.
type Write struct {
	Path       *field.Path
	Value, Old any
	// Status marks a write to the status subresource, where the schema binds only status.
	Status bool
	// Found holds errors from outside the schema, such as those of the metadata.
	// They are returned with the others, and some keep the rules from running.
	Found field.ErrorList
	// Observe, if set, is told of each rule that held somewhere, with no
	// errors, and of each rule that refused the value, with its errors.
	Observe func(Rule, field.ErrorList)
}

// ValidateWrite is [Schema.Validate] with more control.
func (s *Schema) ValidateWrite(ctx context.Context, w Write) field.ErrorList {
	if fields, ok := w.Old.(map[string]any); ok && fields == nil {
		w.Old = nil
	}
	errs := slices.Concat(w.Found, s.shapeErrors(ctx, w))
	switch {
	case !s.root.hasRules:
	case slices.ContainsFunc(errs, blocksRules):
		errs = append(errs, field.Invalid(w.Path, nil, "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation"))
	default:
		errs = append(errs, s.ruleErrors(ctx, w)...)
	}
	return sorted(errs)
}

// BreaksTransition reports whether a defaulted value makes a transition rule false.
// Those are never ratcheted, so the write is refused. It is many times quicker
// than [Schema.Validate], and says nothing of a value for which it returns false.
func (s *Schema) BreaksTransition(ctx context.Context, value, old any) bool {
	found := survey{rules: s.rules, seen: make([]sighting, len(s.rules)), seeking: true}
	found.walk(ctx, s.root, value, old)
	return found.broken
}

// sorted fixes an order, which the libraries leave to their ranging over maps.
func sorted(errs field.ErrorList) field.ErrorList {
	slices.SortStableFunc(errs, func(a, b *field.Error) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.ErrorBody(), b.ErrorBody()))
	})
	return errs
}

func blocksRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, err.Type)
}

func (s *Schema) correlate(w Write) *common.CorrelatedObject {
	if w.Old == nil {
		return nil
	}
	return common.NewCorrelatedObject(w.Value, w.Old, &model.Structural{Structural: s.structural})
}

// shapeErrors runs everything but the rules.
func (s *Schema) shapeErrors(ctx context.Context, w Write) field.ErrorList {
	var errs field.ErrorList
	if s.embeds && !w.Status {
		errs = objectmeta.Validate(ctx, w.Path, w.Value, s.structural, false)
	}
	if s.root.fits(w.Value) {
		return errs
	}
	errs = append(errs, slices.DeleteFunc(s.openAPIErrors(w), isRangeError)...)
	fields, _ := w.Value.(map[string]any)
	oldFields, _ := w.Old.(map[string]any)
	// One bad list in the old value excuses every list in the new one.
	if listErrs := listtype.ValidateListSetsAndMaps(w.Path, s.structural, fields); len(listErrs) > 0 &&
		len(listtype.ValidateListSetsAndMaps(w.Path, s.structural, oldFields)) == 0 {
		errs = append(errs, listErrs...)
	}
	return errs
}

var rangeError = regexp.MustCompile(`^(Checked|MultipleOf|M(in|ax)imum boundary) value must be of type `)

// isRangeError finds what the libraries say of a number outside its type's range, and a 1.34 server does not.
func isRangeError(err *field.Error) bool { return rangeError.MatchString(err.Detail) }

func (s *Schema) openAPIErrors(w Write) field.ErrorList {
	shape, correlation := s.shape, s.correlate(w)
	if w.Status {
		fields, _ := w.Value.(map[string]any)
		oldFields, _ := w.Old.(map[string]any)
		status, ok := fields["status"]
		if !ok {
			return nil
		}
		shape, correlation = s.statusShape, correlation.Key("status")
		w.Path, w.Value, w.Old = w.Path.Child("status"), status, oldFields["status"]
	}
	validator, err := shape()
	if err != nil {
		return field.ErrorList{field.InternalError(w.Path, err)}
	}
	if correlation == nil {
		return validation.ValidateCustomResource(w.Path, w.Value, validator)
	}
	return validation.ValidateCustomResourceUpdate(w.Path, w.Value, w.Old, validator, validation.WithRatcheting(correlation))
}

// ruleErrors asks the server's validator only about the rules that were not
// seen to hold. Rules affect each other through the cost budget alone, so all
// of them run together when that may run out.
func (s *Schema) ruleErrors(ctx context.Context, w Write) field.ErrorList {
	found := survey{rules: s.rules, seen: make([]sighting, len(s.rules))}
	found.walk(ctx, s.root, w.Value, w.Old)
	if !found.withinBudget() {
		return s.run(ctx, s.allRules(), w)
	}

	var errs field.ErrorList
	for i, seen := range found.seen {
		if seen.held && w.Observe != nil {
			w.Observe(s.rules[i].Rule, nil)
		}
		if !seen.doubted {
			continue
		}
		refusals := s.run(ctx, s.rules[i].alone(), w)
		if len(refusals) > 0 && w.Observe != nil {
			w.Observe(s.rules[i].Rule, refusals)
		}
		errs = append(errs, refusals...)
	}
	if s.root.hasNestedRules {
		return s.run(ctx, s.allRules(), w)
	}
	return errs
}

func (s *Schema) run(ctx context.Context, rules *cel.Validator, w Write) field.ErrorList {
	errs, _ := rules.Validate(ctx, w.Path, nil, w.Value, w.Old, celconfig.RuntimeCELCostBudget, cel.WithRatcheting(s.correlate(w)))
	return errs
}
