// Package builtin writes the core sections and the built-in registrations, and
// serves the requests of those registrations.
package builtin

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/crds/builtin"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// FieldManager owns the fields of the core sections and the built-in registrations.
const FieldManager = "camunda-operator-builtins"

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// +kubebuilder:rbac:groups=plugins.camunda.io,resources=pluginsections;pluginregistrations,verbs=get;create;patch

// Write restores the core sections and the built-in registrations, as served by
// an operator of that version under that ServiceAccount. Fields of other
// writers stay, and nothing is deleted.
//
// On a first install the CRDs, the roles and the webhook become usable in any
// order, so Write retries until ctx ends. It gives up only on an object that
// the API server finds invalid, and writes the others all the same.
func Write(ctx context.Context, c client.Client, version string, account plugins.ServiceAccountReference) error {
	pending, err := Objects(version, account)
	if err != nil {
		return err
	}
	writer := owned.Writer{Client: c, FieldManager: FieldManager}
	var refusals []error
	for delay := firstRetry; len(pending) > 0; {
		err := writer.Apply(ctx, nil, pending[0].DeepCopyObject().(client.Object))
		if err == nil || apierrors.IsInvalid(err) {
			refusals = append(refusals, err)
			pending = pending[1:]
			continue
		}
		log.FromContext(ctx).Info("Cannot write the built-ins yet", "cause", err.Error(), "retryIn", delay.String())
		select {
		case <-ctx.Done():
			return fmt.Errorf("write the built-ins: %w", errors.Join(ctx.Err(), err))
		case <-time.After(delay):
			delay = min(2*delay, lastRetry)
		}
	}
	return errors.Join(refusals...)
}

// Objects returns what Write writes. The sections are first, so that no registration is ever stored without its section.
func Objects(version string, account plugins.ServiceAccountReference) ([]client.Object, error) {
	sections, err := builtin.Sections()
	if err != nil {
		return nil, err
	}
	registrations, err := builtin.Registrations(version, account)
	if err != nil {
		return nil, err
	}
	all := make([]client.Object, 0, len(sections)+len(registrations))
	for _, section := range sections {
		all = append(all, section)
	}
	for _, registration := range registrations {
		all = append(all, registration)
	}
	return all, nil
}
