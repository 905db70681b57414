package devgate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// AwaitAdmission returns once the API server applies every admission policy and
// validating webhook written so far. The server does not report that, but it takes
// them up in order: so write one more of each, and wait until both refuse something.
func AwaitAdmission(ctx context.Context, c client.Client) (err error) {
	name := "canary-" + rand.String(8)
	policy, webhook := name+"-policy", name+"-webhook"
	for _, canary := range append(canaryPolicy(policy), canaryWebhook(webhook)) {
		if err := c.Create(ctx, canary); err != nil {
			return fmt.Errorf("wait for admission to take effect: %w", err)
		}
		defer func() { err = errors.Join(err, c.Delete(context.WithoutCancel(ctx), canary)) }()
	}

	refusedBy := func(ctx context.Context, canary string) bool {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, GenerateName: "probe-", Labels: map[string]string{canary: ""}}}
		err := c.Create(ctx, probe, client.DryRunAll)
		return err != nil && strings.Contains(err.Error(), canary)
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		return refusedBy(ctx, policy) && refusedBy(ctx, webhook), nil
	})
	if err != nil {
		return fmt.Errorf("wait for admission to take effect: %w", err)
	}
	return nil
}

func canaryPolicy(name string) []client.Object {
	return []client.Object{
		&admissionregistrationv1.ValidatingAdmissionPolicy{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: admissionregistrationv1.ValidatingAdmissionPolicySpec{
				MatchConstraints: &admissionregistrationv1.MatchResources{
					ObjectSelector: labelled(name),
					ResourceRules:  []admissionregistrationv1.NamedRuleWithOperations{{RuleWithOperations: createConfigMap()}},
				},
				Validations: []admissionregistrationv1.Validation{{Expression: "false"}},
			},
		},
		&admissionregistrationv1.ValidatingAdmissionPolicyBinding{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: admissionregistrationv1.ValidatingAdmissionPolicyBindingSpec{
				PolicyName:        name,
				ValidationActions: []admissionregistrationv1.ValidationAction{admissionregistrationv1.Deny},
			},
		},
	}
}

// canaryWebhook refuses without a call: its match condition ends in an error, and it fails closed.
func canaryWebhook(name string) client.Object {
	return &admissionregistrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Webhooks: []admissionregistrationv1.ValidatingWebhook{{
			Name:                    name + ".fleetgate.io",
			ClientConfig:            admissionregistrationv1.WebhookClientConfig{Service: &admissionregistrationv1.ServiceReference{Namespace: metav1.NamespaceDefault, Name: name}},
			Rules:                   []admissionregistrationv1.RuleWithOperations{createConfigMap()},
			ObjectSelector:          labelled(name),
			MatchConditions:         []admissionregistrationv1.MatchCondition{{Name: "fails", Expression: fmt.Sprintf("object[%q] == 1", name)}},
			SideEffects:             new(admissionregistrationv1.SideEffectClassNone),
			AdmissionReviewVersions: []string{"v1"},
		}},
	}
}

func labelled(key string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{key: ""}}
}

func createConfigMap() admissionregistrationv1.RuleWithOperations {
	return admissionregistrationv1.RuleWithOperations{
		Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create},
		Rule:       admissionregistrationv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"}},
	}
}
