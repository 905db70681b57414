package database

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

func isReady(d *core.Database) bool {
	return meta.IsStatusConditionTrue(d.Status.Conditions, status.Ready)
}

// announce records an Event if the Database has become ready, or has stopped being so.
func (r *reconciler) announce(d *core.Database, wasReady bool) {
	const action = "Provision"
	switch {
	case isReady(d) && !wasReady:
		r.events.Eventf(d, nil, corev1.EventTypeNormal, "DatabaseReady", action, "Database %s is ready", d.Spec.DatabaseName)
	case !isReady(d) && wasReady:
		ready := meta.FindStatusCondition(d.Status.Conditions, status.Ready)
		// A note holds at most 1024 bytes.
		r.events.Eventf(d, nil, corev1.EventTypeWarning, "DatabaseFailed", action, "%s: %.240s", ready.Reason, ready.Message)
	}
}
