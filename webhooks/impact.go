package webhooks

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/gather"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

// impactOn has add compare each claim. With an error it still warns of the claims before it.
func impactOn(claims gather.Claims, add func(*claim.Impact, *fleet.CamundaClusterClaim) error) ([]policy.Violation, error) {
	var impact claim.Impact
	for c, err := range claims {
		if err == nil {
			err = add(&impact, c)
		}
		if err != nil {
			return impact.Warnings(), err
		}
	}
	return impact.Warnings(), nil
}

func environmentImpact(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	old := w.old.(*fleet.Environment)
	changed, _ := w.object.(*fleet.Environment)
	return impactOn(gather.ClaimsOfEnvironment(ctx, reader, old.Name), func(impact *claim.Impact, c *fleet.CamundaClusterClaim) error {
		before, err := gather.ClaimUnder(ctx, reader, c, old.Name, old)
		if err != nil {
			return err
		}
		after, err := gather.ClaimUnder(ctx, reader, c, old.Name, changed)
		if err != nil {
			return err
		}
		impact.Add(ctx, before, after)
		return nil
	})
}

func registrationImpact(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	old := w.old.(*plugins.PluginRegistration)
	changed, _ := w.object.(*plugins.PluginRegistration)
	return impactOn(gather.ClaimsOfRegistration(ctx, reader, old.Name), func(impact *claim.Impact, c *fleet.CamundaClusterClaim) error {
		in, err := gather.Claim(ctx, reader, c)
		if err != nil {
			return err
		}
		impact.Add(ctx, in.WithRegistration(old.Name, old), in.WithRegistration(old.Name, changed))
		return nil
	})
}

// deletionImpact is for a preset, a release or a platform config, which no update can take from a claim.
func deletionImpact(ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
	if w.object != nil {
		return nil, nil
	}
	return impactOn(gather.ClaimsIn(ctx, reader, corev1.NamespaceAll), func(impact *claim.Impact, c *fleet.CamundaClusterClaim) error {
		in, err := gather.Claim(ctx, reader, c)
		if err != nil {
			return err
		}
		if before, after, named := in.WithAndWithout(w.old); named {
			impact.Add(ctx, before, after)
		}
		return nil
	})
}
