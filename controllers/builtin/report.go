package builtin

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/plugin"
	"github.com/fleetgate/fleetgate/controllers/status"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// addResource lists a created object in result. The first that is not ready decides the request's Ready.
func addResource(result *plugin.Result, kind, role string, obj metav1.Object, conditions []metav1.Condition) {
	result.Resources = append(result.Resources, plugins.Resource{
		Kind: kind, Name: obj.GetName(), Location: obj.GetNamespace(), Role: role, OnOrphan: plugins.OrphanKept,
	})
	if result.NotReady != nil {
		return
	}
	name := kind + " " + obj.GetName()
	switch ready := meta.FindStatusCondition(conditions, status.Ready); {
	case ready == nil:
		result.NotReady = &plugin.Problem{Reason: status.Creating, Message: name + " has not reported yet"}
	case ready.ObservedGeneration != obj.GetGeneration():
		result.NotReady = &plugin.Problem{Reason: status.Updating, Message: name + " has not reported on its last change yet"}
	case ready.Status != metav1.ConditionTrue:
		result.NotReady = &plugin.Problem{Reason: ready.Reason, Message: name + ": " + ready.Message}
	}
}

// withCause adds to the wait for a contract why its writer is not ready, such
// as an operator that is not installed. The claim repeats only this message.
func withCause(err error, result plugin.Result) error {
	waiting, ok := errors.AsType[*plugin.Problem](err)
	cause := result.NotReady
	if !ok || cause == nil || cause.Reason == status.Creating || cause.Reason == status.Updating {
		return err
	}
	return plugin.Blocked("%s; %s", waiting.Message, cause.Message)
}

// notBackedUp tells the claim's owner that a bucket alone protects nothing in the secondary storage.
func notBackedUp(format string, args ...any) []plugins.SummaryItem {
	return []plugins.SummaryItem{{
		Fact:     plugins.Fact{Label: "Backups", Value: "the secondary storage is not backed up yet: " + fmt.Sprintf(format, args...)},
		Severity: plugins.SeverityWarning,
	}}
}
