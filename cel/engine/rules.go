package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/utils/ptr"

	"github.com/fleetgate/fleetgate/cel/schema"
)

// A RuleID names a CEL rule of a CRD, by Kind and Path, or a validation of a policy, by Policy.
type RuleID struct {
	Kind runtimeschema.GroupVersionKind
	// Path is as in [schema.Rule].
	Path   string
	Policy string
	// Part is set for the expressions of a policy that are not validations.
	Part Part
	// Index is the place in its list.
	Index int
}

// A Part is a list of expressions that a policy's validations depend on.
type Part string

// The parts, named as in the policy.
const (
	Variables       Part = "variables"
	MatchConditions Part = "matchConditions"
)

// A Rule is a CEL rule of a CRD or a validation of a policy.
type Rule struct {
	ID                RuleID
	Expression        string
	Message           string
	MessageExpression string
	OptionalOldSelf   bool
}

// An Outcome is how a rule fared in one write.
type Outcome string

// The outcomes. A rule that errs, as on a missing field, refuses the write too, but not with its message.
const (
	Passed  Outcome = "passed"
	Refused Outcome = "refused"
	Errored Outcome = "errored"
)

// Rules lists the rules of each served version of each CRD, and then of each policy, in a stable order.
func (e *Engine) Rules() ([]Rule, error) {
	var rules []Rule
	for _, gk := range slices.SortedFunc(maps.Keys(e.kinds), func(a, b runtimeschema.GroupKind) int { return strings.Compare(a.String(), b.String()) }) {
		d, err := e.kinds[gk]()
		if err != nil {
			return nil, err
		}
		for _, version := range d.served {
			k, err := d.versions[version]()
			if err != nil {
				return nil, err
			}
			for _, r := range k.schema.Rules() {
				rules = append(rules, Rule{
					ID:         RuleID{Kind: k.GroupVersionKind, Path: r.Path, Index: r.Index},
					Expression: r.Rule, Message: r.Message, MessageExpression: r.MessageExpression, OptionalOldSelf: ptr.Deref(r.OptionalOldSelf, false),
				})
			}
		}
	}
	for _, p := range e.policies {
		for i, v := range p.Spec.Validations {
			rules = append(rules, Rule{ID: RuleID{Policy: p.Name, Index: i}, Expression: v.Expression, Message: v.Message, MessageExpression: v.MessageExpression})
		}
	}
	return rules, nil
}

// PolicyParts lists the policies' variables and match conditions, with their names
// as messages. They have no outcome to observe, but [Engine.WithRule] replaces them.
func (e *Engine) PolicyParts() []Rule {
	var parts []Rule
	for _, p := range e.policies {
		for i, v := range p.Spec.Variables {
			parts = append(parts, Rule{ID: RuleID{Policy: p.Name, Part: Variables, Index: i}, Expression: v.Expression, Message: v.Name})
		}
		for i, c := range p.Spec.MatchConditions {
			parts = append(parts, Rule{ID: RuleID{Policy: p.Name, Part: MatchConditions, Index: i}, Expression: c.Expression, Message: c.Name})
		}
	}
	return parts
}

// WithRule returns an engine in which one rule has another expression, or an
// error if that does not compile. All else is shared, so it is cheap.
func (e *Engine) WithRule(id RuleID, expression string) (*Engine, error) {
	if id.Policy != "" {
		return e.withPolicyExpression(id, expression)
	}
	if _, err := e.Schema(id.Kind); err != nil {
		return nil, err
	}
	// Both were loaded just above.
	d, _ := e.kinds[id.Kind.GroupKind()]()
	k, _ := e.kind(id.Kind)

	changedKind, changedDefinition, changed := *k, *d, *e
	var err error
	if changedKind.schema, err = k.schema.WithRule(id.Path, id.Index, expression); err != nil {
		return nil, err
	}
	changedDefinition.versions = maps.Clone(d.versions)
	changedDefinition.versions[k.Version] = func() (*kind, error) { return &changedKind, nil }
	changed.kinds = maps.Clone(e.kinds)
	changed.kinds[k.GroupKind()] = func() (*definition, error) { return &changedDefinition, nil }
	return &changed, nil
}

func (e *Engine) withPolicyExpression(id RuleID, expression string) (*Engine, error) {
	at := slices.IndexFunc(e.policies, func(p *policy) bool { return p.Name == id.Policy })
	if at < 0 {
		return nil, fmt.Errorf("no policy %q", id.Policy)
	}
	p, compiled, changed := *e.policies[at], *e.policies[at].compiled(), *e
	if compiled.err != nil {
		return nil, compiled.err
	}
	p.ValidatingAdmissionPolicy = p.DeepCopy()
	switch spec := &p.Spec; {
	case id.Part == "" && id.Index >= 0 && id.Index < len(spec.Validations):
		spec.Validations[id.Index].Expression = expression
		compiled.setValidations(spec.Validations)
	case id.Part == MatchConditions && id.Index >= 0 && id.Index < len(spec.MatchConditions):
		spec.MatchConditions[id.Index].Expression = expression
		compiled.setConditions(spec.MatchConditions)
	case id.Part == Variables && id.Index >= 0 && id.Index < len(spec.Variables):
		spec.Variables[id.Index].Expression = expression
		compiled = *compilePolicy(p.ValidatingAdmissionPolicy)
	default:
		return nil, fmt.Errorf("policy %q has no %s[%d]", id.Policy, cmp.Or(id.Part, "validations"), id.Index)
	}
	if err := errors.Join(compiled.faults...); err != nil {
		return nil, err
	}
	p.compiled = func() *compiledPolicy { return &compiled }
	changed.policies = slices.Clone(e.policies)
	changed.policies[at] = &p
	return &changed, nil
}

func (w *write) observeRule(r schema.Rule, errs field.ErrorList) {
	id := RuleID{Kind: w.kind.GroupVersionKind, Path: r.Path, Index: r.Index}
	erred := func(err *field.Error) bool {
		return strings.Contains(err.Detail, " evaluating rule: ") || strings.Contains(err.Detail, " for rule: ") || strings.HasPrefix(err.Detail, "rule compile")
	}
	switch {
	case len(errs) == 0:
		w.Observe(id, Passed)
	case slices.ContainsFunc(errs, erred):
		w.Observe(id, Errored)
	default:
		w.Observe(id, Refused)
	}
}

func (w *write) observeValidation(p *policy, d decision) {
	if w.Observe == nil || d.index < 0 {
		return
	}
	outcomes := map[validating.PolicyDecisionEvaluation]Outcome{validating.EvalAdmit: Passed, validating.EvalDeny: Refused, validating.EvalError: Errored}
	w.Observe(RuleID{Policy: p.Name, Index: d.index}, outcomes[d.Evaluation])
}
