package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

type webhook struct {
	Webhook
	matcher    matcher
	conditions func() matchconditions.Matcher
}

func newWebhook(hook Webhook) (*webhook, error) {
	if hook.Handler == nil {
		return nil, errors.New("no handler")
	}
	config := hook.Config
	resources := &admissionv1.MatchResources{NamespaceSelector: config.NamespaceSelector, ObjectSelector: config.ObjectSelector, MatchPolicy: config.MatchPolicy}
	for _, rule := range config.Rules {
		resources.ResourceRules = append(resources.ResourceRules, admissionv1.NamedRuleWithOperations{RuleWithOperations: rule})
	}
	m, err := newMatcher("webhook "+config.Name, resources)
	return &webhook{Webhook: hook, matcher: m, conditions: sync.OnceValue(func() matchconditions.Matcher {
		conditions := plainCompiler().CompileCondition(conditionsOf(config.MatchConditions), plugincel.OptionalVariableDeclarations{HasAuthorizer: true}, environment.StoredExpressions)
		return matchconditions.NewMatcher(conditions, config.FailurePolicy, "webhook", "validating", config.Name)
	})}, err
}

// CompileWebhooks compiles the webhooks' match conditions now, and not when a request first needs them.
func (e *Engine) CompileWebhooks() {
	for _, hook := range e.webhooks {
		hook.conditions()
	}
}

func (w *write) callWebhooks(ctx context.Context) []Cause {
	var causes []Cause
	for _, hook := range w.engine.webhooks {
		if version, ok := hook.matcher.match(w); ok && len(hook.Config.Rules) > 0 {
			causes = append(causes, w.call(ctx, hook, version)...)
		}
	}
	return causes
}

func (w *write) call(ctx context.Context, hook *webhook, version string) []Cause {
	attributes := w.versioned(version)
	if len(hook.Config.MatchConditions) > 0 {
		unknown := &standIn{answer: authorizer.DecisionDeny}
		rights := w.Authorizer
		if rights == nil {
			rights = unknown
		}
		switch match := hook.conditions().Match(ctx, attributes, nil, rights); {
		case unknown.asked:
			w.notRun("webhook %s: it depends on who the caller is", hook.Config.Name)
			return nil
		case match.Error != nil:
			return []Cause{{Message: match.Error.Error()}}
		case !match.Matches:
			return nil
		}
	}

	resource := attributes.VersionedKind.GroupVersion().WithResource(w.kind.resource)
	request := plugincel.CreateAdmissionRequest(attributes.Attributes, metav1.GroupVersionResource(resource), metav1.GroupVersionKind(attributes.VersionedKind))
	request.DryRun = ptr.To(true)
	var newErr, oldErr error
	if w.object != nil {
		request.Object.Raw, newErr = json.Marshal(attributes.VersionedObject.Object())
	}
	if w.old != nil {
		request.OldObject.Raw, oldErr = json.Marshal(attributes.VersionedOldObject.Object())
	}
	if err := errors.Join(newErr, oldErr); err != nil {
		return []Cause{{Message: err.Error()}}
	}

	review := admission.Request{AdmissionRequest: *request}
	response := hook.Handler.Handle(admission.NewContextWithRequest(context.WithValue(ctx, clusterKey{}, w.Cluster), review), review)
	for _, text := range response.Warnings {
		w.AddWarning("", text)
	}
	if response.Allowed {
		return nil
	}
	return denialCauses(hook.Config.Name, ptr.Deref(response.Result, metav1.Status{}))
}

func denialCauses(name string, status metav1.Status) []Cause {
	if status.Details == nil || len(status.Details.Causes) == 0 {
		return []Cause{{Message: fmt.Sprintf("admission webhook %q denied the request: %s", name, cmp.Or(status.Message, string(status.Reason), "no explanation"))}}
	}
	var causes []Cause
	for _, cause := range status.Details.Causes {
		causes = append(causes, Cause{Field: fieldName(cause.Field), Message: cause.Message})
	}
	return causes
}
