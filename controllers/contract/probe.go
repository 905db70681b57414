package contract

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/postgres"
)

const probeInterval = 10 * time.Minute

// prober logs in to the server of a DatabaseServerConfig.
type prober struct {
	clock clock.PassiveClock
	dial  postgres.DialFunc
}

func (p prober) probe(ctx context.Context, from sources, c *core.DatabaseServerConfig) error {
	endpoint := postgres.Endpoint(c.Spec.Host, c.Spec.Port)
	if c.Status.ProbedEndpoint != endpoint {
		// What is known is about another address.
		c.Status = core.DatabaseServerConfigStatus{CommonStatus: c.Status.CommonStatus}
	}
	ref := c.Spec.AdminCredentialsSecretRef
	secret, err := from.secrets.Get(ctx, c.Namespace, ref.Name, ref.UsernameKey, ref.PasswordKey)
	if err != nil {
		return err
	}
	identity, err := postgres.Server{
		Host: c.Spec.Host, Port: c.Spec.Port, Dial: p.dial,
		User: string(secret.Data[ref.UsernameKey]), Password: string(secret.Data[ref.PasswordKey]),
	}.Identify(ctx)
	if err != nil {
		return outcome.Poll(status.ConnectionFailed, err.Error())
	}

	p.record(&c.Status, core.DatabaseServerConfigStatus{
		ServerVersion:       identity.MajorVersion,
		SystemIdentifier:    identity.SystemIdentifier,
		ProbedEndpoint:      endpoint,
		ProbedSecretName:    ref.Name,
		ProbedSecretKeys:    ref.UsernameKey + "/" + ref.PasswordKey,
		ProbedSecretVersion: secret.ResourceVersion,
	})
	return nil
}

// record stores a successful probe. One that comes early and finds nothing new
// keeps the old time, so that it causes no write.
func (p prober) record(stored *core.DatabaseServerConfigStatus, found core.DatabaseServerConfigStatus) {
	found.CommonStatus, found.ProbedAt = stored.CommonStatus, stored.ProbedAt
	recent := stored.ProbedAt != nil && p.clock.Since(stored.ProbedAt.Time) < probeInterval
	if recent && meta.IsStatusConditionTrue(stored.Conditions, status.Ready) && equality.Semantic.DeepEqual(*stored, found) {
		return
	}
	found.ProbedAt = new(metav1.NewTime(p.clock.Now()))
	*stored = found
}
