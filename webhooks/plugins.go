package webhooks

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/reference"
	"github.com/fleetgate/fleetgate/internal/policy/registration"
)

func (g *Gate) checkRegistration(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	in, err := gather.Registration(ctx, reader, w.object.(*plugins.PluginRegistration), g.options.OperatorVersion)
	if err != nil {
		return nil, err
	}
	missing, err := gather.Missing(ctx, reader, reference.OfInputs(in.Registration))
	return append(registration.Check(ctx, in), reference.Violations(missing)...), err
}

func (*Gate) checkRequest(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	request := w.object.(*plugins.PluginRequest)
	old, _ := w.old.(*plugins.PluginRequest)
	served, err := gather.Request(ctx, reader, request)
	if err != nil {
		return nil, err
	}
	missing, err := gather.Missing(ctx, reader, reference.OfRequest(request))
	return append(registration.CheckRequest(ctx, served, request, old), reference.Violations(missing)...), err
}

func (*Gate) checkGrant(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	missing, err := gather.Missing(ctx, reader, reference.OfGrant(w.object.(*plugins.Grant)))
	return reference.Violations(missing), err
}
