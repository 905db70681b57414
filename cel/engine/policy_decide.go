package engine

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/authorization/authorizer"
)

// A decision is the outcome of one validation, or of the whole policy if index is -1.
type decision struct {
	validating.PolicyDecision
	index int
}

// standIn answers for a caller whose rights are not known, and notes that it was asked.
type standIn struct {
	answer authorizer.Decision
	asked  bool
}

func (s *standIn) Authorize(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
	s.asked = true
	return s.answer, "", nil
}

// decide runs a policy and leaves out the validations that depend on an unknown
// caller. One that comes out the same with every right and with none does not.
func (w *write) decide(ctx context.Context, p *policy, version string, param runtime.Object) []decision {
	compiled := p.compiled()
	var namespace *corev1.Namespace
	if compiled.readsNamespace && w.kind.namespaced {
		namespace = w.namespace(p.matcher.owner)
	}
	run := func(rights authorizer.UnconditionalAuthorizer) []validating.PolicyDecision {
		attributes := w.versioned(version)
		resource := attributes.VersionedKind.GroupVersion().WithResource(w.kind.resource)
		return compiled.validator().Validate(ctx, resource, attributes, param, namespace, celconfig.RuntimeCELCostBudget, rights).Decisions
	}

	var found, otherwise []validating.PolicyDecision
	if w.Authorizer != nil {
		found = run(w.Authorizer)
		otherwise = found
	} else {
		none := &standIn{answer: authorizer.DecisionDeny}
		found = run(none)
		if otherwise = found; none.asked {
			otherwise = run(&standIn{answer: authorizer.DecisionAllow})
		}
	}

	const needsCaller = "policy %s: it depends on who the caller is"
	if len(found) != len(otherwise) {
		w.notRun(needsCaller, p.Name)
		return nil
	}
	if len(found) != len(p.Spec.Validations) && len(found) > 0 {
		return []decision{{found[0], -1}}
	}
	var decisions []decision
	for i, readsUser := range compiled.readsUser {
		switch {
		case readsUser && w.User == nil, len(found) > 0 && found[i].Action != otherwise[i].Action:
			w.notRun(needsCaller, p.Name)
		case len(found) > 0:
			decisions = append(decisions, decision{found[i], i})
		}
	}
	return decisions
}
