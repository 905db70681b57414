// Package outcome is the one exit of the storage reconcilers: it turns what
// went wrong into the Ready condition, and decides when to try again.
package outcome

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// RetryInterval is how soon to look again at something that no watch reports on.
const RetryInterval = 30 * time.Second

// WaitError is a state that only somebody else can change. It is reported, not logged.
type WaitError struct {
	Reason, Message string
	// RetryAfter is zero if a watch brings the retry.
	RetryAfter time.Duration
}

func (e *WaitError) Error() string { return e.Message }

// Invalid returns the InvalidReference of a missing object or a bad configuration.
func Invalid(format string, args ...any) error {
	return &WaitError{Reason: status.InvalidReference, Message: fmt.Sprintf(format, args...)}
}

// Poll returns a WaitError that is retried after RetryInterval.
func Poll(reason, message string) error {
	return &WaitError{Reason: reason, Message: message, RetryAfter: RetryInterval}
}

// Explain returns how err is reported. Expected is false for an error of our own.
func Explain(err error) (_ WaitError, expected bool) {
	if wait, ok := errors.AsType[*WaitError](err); ok {
		return *wait, true
	}
	if missing, ok := errors.AsType[*secrets.MissingError](err); ok {
		return WaitError{Reason: status.MissingSecret, Message: missing.Error()}, true
	}
	if foreign, ok := errors.AsType[*owned.ForeignError](err); ok {
		return WaitError{Reason: status.Blocked, Message: foreign.Error(), RetryAfter: RetryInterval}, true
	}
	return WaitError{Reason: status.Error, Message: err.Error()}, false
}

// Report is one reconciliation of an object.
type Report struct {
	client      client.StatusClient
	before, obj client.Object
	status      *core.CommonStatus
}

// Begin notes the object as it was read. Common must point into obj.
func Begin(c client.StatusClient, obj client.Object, common *core.CommonStatus) Report {
	before, _ := obj.DeepCopyObject().(client.Object)
	return Report{client: c, before: before, obj: obj, status: common}
}

// Set records conditions at the object's generation.
func (r Report) Set(conditions ...metav1.Condition) {
	status.Set(&r.status.Conditions, r.obj.GetGeneration(), conditions...)
}

// Fail sets a component's condition from err, and returns err.
func (r Report) Fail(conditionType string, err error) error {
	if !apierrors.IsConflict(err) {
		why, _ := Explain(err)
		r.Set(status.False(conditionType, why.Reason, why.Message))
	}
	return err
}

// End writes the status if it changed. A non-nil err becomes the Ready condition.
func (r Report) End(ctx context.Context, requeueAfter time.Duration, err error) (reconcile.Result, error) {
	if apierrors.IsConflict(err) {
		return status.Result(0, err)
	}
	if err != nil {
		if why, expected := Explain(r.Fail(status.Ready, err)); expected {
			requeueAfter, err = status.Soonest(requeueAfter, why.RetryAfter), nil
		}
	}
	r.status.ObservedGeneration = r.obj.GetGeneration()
	return status.Result(requeueAfter, errors.Join(err, status.Patch(ctx, r.client, r.before, r.obj)))
}
