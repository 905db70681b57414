package webhooks

import (
	"context"
	"fmt"
	"slices"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// A hook is one entry of the ValidatingWebhookConfiguration.
type hook struct {
	name       string
	rules      []registrationv1.RuleWithOperations
	conditions []registrationv1.MatchCondition
	decide     func(*Gate, context.Context, admission.Request) (decision, error)
	// failure refuses a request that cannot be judged. It is nil for a hook that fails open.
	failure     func(admission.Request, error) *apierrors.StatusError
	sideEffects registrationv1.SideEffectClass
	seconds     int32
}

var hooks = []hook{
	{
		name:       "deny",
		rules:      rulesFor(func(k kind) bool { return k.check != nil && k.canDeny() }, registrationv1.Create, registrationv1.Update),
		conditions: specChanges,
		decide:     (*Gate).decideByKind,
		failure: func(_ admission.Request, err error) *apierrors.StatusError {
			return apierrors.NewInternalError(err)
		},
		sideEffects: registrationv1.SideEffectClassNone,
		seconds:     10,
	},
	{
		name: "warn",
		rules: slices.Concat(
			rulesFor(func(k kind) bool { return !k.canDeny() }, registrationv1.Create, registrationv1.Update),
			rulesFor(func(k kind) bool { return k.impact != nil }, registrationv1.Delete)),
		conditions:  specChanges,
		decide:      (*Gate).decideByKind,
		sideEffects: registrationv1.SideEffectClassNone,
		seconds:     10,
	},
	{
		name:   "reservation-owner",
		rules:  reservationRule("", registrationv1.Create),
		decide: (*Gate).decideOwner,
		// The operator that creates reservations retries a 403, and gives up for good on a 500.
		failure: func(req admission.Request, err error) *apierrors.StatusError {
			return apierrors.NewForbidden(reservations.resource.GroupResource(), req.Name,
				fmt.Errorf("cannot tell yet whether the bucket is free, so try again: %w", err))
		},
		sideEffects: registrationv1.SideEffectClassNoneOnDryRun,
		seconds:     25,
	},
	{
		name:        "reservation-deadline",
		rules:       reservationRule("/status", registrationv1.Update),
		conditions:  entersRunning,
		decide:      (*Gate).decideDeadline,
		sideEffects: registrationv1.SideEffectClassNone,
		seconds:     5,
	},
}

// specChanges keeps from the webhook what must work while it is down: metadata
// and finalizer writes, suspending, and all writes to an object on its way out.
var specChanges = []registrationv1.MatchCondition{{
	Name: "spec-changes",
	Expression: `request.operation != 'UPDATE' || !has(oldObject.metadata.deletionTimestamp) && ` +
		`[object, oldObject].exists(o, has(o.spec) && o.spec.exists(k, k != 'suspend' && object.?spec[?k] != oldObject.?spec[?k]))`,
}}

// entersRunning matches only an executor's claim. A refused later write would leave the seed Running for good.
var entersRunning = []registrationv1.MatchCondition{
	{
		Name:       "enters-running",
		Expression: `object.?status.?phase.orValue('') == 'Running' && oldObject.?status.?phase.orValue('') != 'Running'`,
	},
	{
		Name: "not-overridden",
		Expression: `oldObject.metadata.?annotations[?'fleetgate.io/override'].orValue('') == '' || ` +
			`!authorizer.group('celld.eric.dev').resource('celldstoragereservations').name(oldObject.metadata.name).check('override').allowed()`,
	},
}

func (h hook) path() string { return "/validate/" + h.name }

// Configuration returns the webhooks for a Service named fleetgate. Its
// namespace and the CA bundle are left to the installer.
func Configuration() *registrationv1.ValidatingWebhookConfiguration {
	config := &registrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "fleetgate"}}
	config.SetGroupVersionKind(registrationv1.SchemeGroupVersion.WithKind("ValidatingWebhookConfiguration"))
	for _, h := range hooks {
		failurePolicy := registrationv1.Fail
		if h.failure == nil {
			failurePolicy = registrationv1.Ignore
		}
		config.Webhooks = append(config.Webhooks, registrationv1.ValidatingWebhook{
			Name:                    h.name + ".fleetgate.io",
			AdmissionReviewVersions: []string{"v1"},
			ClientConfig:            registrationv1.WebhookClientConfig{Service: &registrationv1.ServiceReference{Name: "fleetgate", Path: ptr.To(h.path())}},
			Rules:                   h.rules,
			MatchConditions:         h.conditions,
			FailurePolicy:           &failurePolicy,
			SideEffects:             &h.sideEffects,
			TimeoutSeconds:          &h.seconds,
		})
	}
	return config.DeepCopy()
}

// rulesFor gives one rule for each API group that has a matching kind.
func rulesFor(matches func(kind) bool, operations ...registrationv1.OperationType) []registrationv1.RuleWithOperations {
	var rules []registrationv1.RuleWithOperations
	for _, k := range kinds {
		if !matches(k) {
			continue
		}
		if last := len(rules) - 1; last >= 0 && rules[last].APIGroups[0] == k.resource.Group {
			rules[last].Resources = append(rules[last].Resources, k.resource.Resource)
		} else {
			rules = append(rules, k.rule("", operations))
		}
	}
	return rules
}

func (k kind) rule(subresource string, operations []registrationv1.OperationType) registrationv1.RuleWithOperations {
	return registrationv1.RuleWithOperations{Operations: operations, Rule: registrationv1.Rule{
		APIGroups:   []string{k.resource.Group},
		APIVersions: []string{k.resource.Version},
		Resources:   []string{k.resource.Resource + subresource},
	}}
}

func reservationRule(subresource string, operations ...registrationv1.OperationType) []registrationv1.RuleWithOperations {
	return []registrationv1.RuleWithOperations{reservations.rule(subresource, operations)}
}
