package explain

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/plugin"
	"github.com/fleetgate/fleetgate/controllers/status"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/plan"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

func (r *Report) addRequests(in claim.Input, checked claim.Result, steps plan.Steps, stored children) {
	for i, step := range steps {
		registration, live := in.Registrations[step.Registration], stored.request(step.Name)
		target := plan.Target(in.Claim, step.Section)
		details := []string{
			fmt.Sprintf("option: %s in %s", step.Registration, step.Section),
			"for: ServiceAccount " + strings.Join(append([]string{target.ServiceAccountName}, target.AdditionalServiceAccounts...), ", "),
		}
		for _, p := range step.Parameters {
			details = append(details, fmt.Sprintf("parameter %s: %s, from the %s", p.Name, p.Value, p.Source))
		}
		details = append(details, inputLines(step, registration, checked)...)

		r.Requests = append(r.Requests, fmt.Sprintf("%d. %s (%s)", i+1, step.Name, requestState(step, live)))
		for _, detail := range details {
			r.Requests = append(r.Requests, "   "+detail)
		}
		switch {
		case step.Err != nil:
			r.Blockers = append(r.Blockers, step.Err.Error())
		case len(step.WaitsFor) > 0:
			r.Waits = append(r.Waits, fmt.Sprintf("%s needs the outputs of %s", step.Name, strings.Join(step.WaitsFor, ", ")))
		case live != nil:
			r.addAnswer(step, registration)
		}
	}
}

func requestState(step *plan.Step, live *plugins.PluginRequest) string {
	switch _, reported := step.Outputs(); {
	case step.Err != nil:
		return "of another owner"
	case step.Stored == nil:
		return "held back"
	case live == nil:
		return "to be created"
	case live.Generation != step.Stored.Generation:
		return "to be changed"
	case reported:
		return "reports its outputs"
	}
	return "reports no outputs"
}

func inputLines(step *plan.Step, registration *plugins.PluginRegistration, checked claim.Result) []string {
	var given map[string]string
	if step.Stored != nil {
		given = step.Stored.Spec.Inputs
	}
	var lines []string
	for _, input := range registration.Spec.Inputs {
		section, _ := input.Source()
		if value, known := given[input.Name]; known {
			lines = append(lines, fmt.Sprintf("input %s: %q, from %s", input.Name, value, input.From))
		} else if slices.ContainsFunc(checked.Requests, func(r *claim.Request) bool { return r.Section == section }) {
			lines = append(lines, fmt.Sprintf("input %s: not published, from %s", input.Name, input.From))
		}
	}
	return lines
}

// addAnswer repeats what the plugin says of a stored request, or why it says nothing.
func (r *Report) addAnswer(step *plan.Step, registration *plugins.PluginRegistration) {
	ready := meta.FindStatusCondition(step.Stored.Status.Conditions, status.Ready)
	switch answered := ready != nil && ready.ObservedGeneration == step.Stored.Generation; {
	case answered && ready.Status == metav1.ConditionTrue:
	case answered && ready.Reason == plugin.ReasonInvalidParameters:
		r.Blockers = append(r.Blockers, fmt.Sprintf("%s: %s: %s", step.Name, ready.Reason, ready.Message))
	case answered:
		r.Waits = append(r.Waits, fmt.Sprintf("%s: %s: %s", step.Name, ready.Reason, ready.Message))
	case !meta.IsStatusConditionTrue(registration.Status.Conditions, status.Ready):
		r.Waits = append(r.Waits, fmt.Sprintf("%s has no answer, and PluginRegistration %s is not Ready: see that its plugin runs", step.Name, registration.Name))
	default:
		r.Waits = append(r.Waits, step.Name+" has no answer from its plugin yet")
	}
}
