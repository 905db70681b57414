package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/utils/ptr"
)

type policy struct {
	*admissionv1.ValidatingAdmissionPolicy
	matcher  matcher
	bindings []binding
	compiled func() *compiledPolicy
}

type binding struct {
	*admissionv1.ValidatingAdmissionPolicyBinding
	matcher matcher
}

func newPolicies(config Config) ([]*policy, error) {
	policies := map[string]*policy{}
	for _, source := range config.Policies {
		if source.Spec.MatchConstraints == nil || len(source.Spec.MatchConstraints.ResourceRules) == 0 {
			return nil, fmt.Errorf("ValidatingAdmissionPolicy %s: spec.matchConstraints.resourceRules is required", source.Name)
		}
		m, err := newMatcher("policy "+source.Name, source.Spec.MatchConstraints)
		if err != nil {
			return nil, fmt.Errorf("ValidatingAdmissionPolicy %s: %w", source.Name, err)
		}
		policies[source.Name] = &policy{ValidatingAdmissionPolicy: source, matcher: m, compiled: sync.OnceValue(func() *compiledPolicy { return compilePolicy(source) })}
	}
	bindings := map[string]binding{}
	for _, source := range config.Bindings {
		m, err := newMatcher("policy "+source.Spec.PolicyName, source.Spec.MatchResources)
		if err != nil {
			return nil, fmt.Errorf("ValidatingAdmissionPolicyBinding %s: %w", source.Name, err)
		}
		bindings[source.Name] = binding{source, m}
	}
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		if p, ok := policies[bindings[name].Spec.PolicyName]; ok {
			p.bindings = append(p.bindings, bindings[name])
		}
	}
	return slices.SortedFunc(maps.Values(policies), func(a, b *policy) int { return strings.Compare(a.Name, b.Name) }), nil
}

// CheckPolicy returns why a ValidatingAdmissionPolicy or a binding cannot be
// enforced, such as an expression that does not compile. Other objects pass.
func CheckPolicy(object *unstructured.Unstructured) error {
	if object.GroupVersionKind().Group != admissionv1.GroupName {
		return nil
	}
	var config Config
	if _, err := config.Add(object); err != nil {
		return err
	}
	if err := checkFields(object, config); err != nil {
		return fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
	}
	policies, err := newPolicies(config)
	for _, p := range policies {
		if err := errors.Join(append(p.compiled().faults, p.compiled().err)...); err != nil {
			return fmt.Errorf("ValidatingAdmissionPolicy %s: %w", p.Name, err)
		}
	}
	return err
}

func (w *write) runPolicies(ctx context.Context) []Cause {
	// The server keeps admission from locking out its own configuration.
	if w.kind.Group == admissionv1.GroupName && strings.Contains(w.kind.Kind, "AdmissionPolicy") {
		return nil
	}
	var causes []Cause
	for _, p := range w.engine.policies {
		version, ok := p.matcher.match(w)
		if !ok {
			continue
		}
		for _, b := range p.bindings {
			if _, ok := b.matcher.match(w); !ok {
				continue
			}
			if denial := w.runBinding(ctx, p, b, version); denial != "" {
				causes = append(causes, Cause{Message: fmt.Sprintf("ValidatingAdmissionPolicy '%s' with binding '%s' denied request: %s", p.Name, b.Name, denial)})
			}
		}
	}
	return causes
}

// runBinding returns the first denial, which is all that the server shows.
func (w *write) runBinding(ctx context.Context, p *policy, b binding, version string) (denial string) {
	params, err := w.params(p, b)
	if err != nil && ptr.Deref(p.Spec.FailurePolicy, admissionv1.Fail) == admissionv1.Fail {
		return "failed to configure binding: " + err.Error()
	}
	for _, param := range params {
		for _, d := range w.decide(ctx, p, version, param) {
			if d.Action == validating.ActionAdmit || denial == "" {
				w.observeValidation(p, d)
			}
			if d.Action == validating.ActionAdmit {
				continue
			}
			if slices.Contains(b.Spec.ValidationActions, admissionv1.Warn) {
				w.AddWarning("", fmt.Sprintf("Validation failed for ValidatingAdmissionPolicy '%s' with binding '%s': %s", p.Name, b.Name, d.Message))
			}
			if denial == "" && slices.Contains(b.Spec.ValidationActions, admissionv1.Deny) {
				denial = d.Message
			}
		}
	}
	return denial
}

// params returns the objects for which the policy runs: one nil if it takes none.
func (w *write) params(p *policy, b binding) ([]runtime.Object, error) {
	ref := b.Spec.ParamRef
	if p.Spec.ParamKind == nil || ref == nil {
		return []runtime.Object{nil}, nil
	}
	gvk := runtimeschema.FromAPIVersionAndKind(p.Spec.ParamKind.APIVersion, p.Spec.ParamKind.Kind)
	k, err := w.engine.kind(gvk)
	if err != nil {
		w.notRun("policy %s: the kind of its parameters, %s, is not known", p.Name, gvk.GroupKind())
		return nil, nil //nolint:nilerr // the cluster may well have the kind
	}
	namespace := ref.Namespace
	if k.namespaced && namespace == "" {
		if namespace = w.subject().GetNamespace(); namespace == "" {
			return nil, errors.New("cannot use namespaced paramRef in policy binding that matches cluster-scoped resources")
		}
	}
	wanted, err := selector(ref.Selector)
	if err != nil {
		return nil, err
	}

	var params []runtime.Object
	for _, object := range w.Cluster.List(gvk.GroupKind(), namespace) {
		if ref.Name == object.GetName() || ref.Name == "" && wanted.Matches(labels.Set(object.GetLabels())) {
			params = append(params, object)
		}
	}
	if len(params) == 0 && ptr.Deref(ref.ParameterNotFoundAction, admissionv1.DenyAction) == admissionv1.DenyAction {
		return nil, errors.New("no params found for policy binding with `Deny` parameterNotFoundAction")
	}
	return params, nil
}
