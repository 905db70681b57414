package gather

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
)

// Cluster reads what is merged into a cluster's spec. An object that does not exist is nil.
func Cluster(ctx context.Context, reader client.Reader, c *core.CamundaCluster) (in cluster.Input, err error) {
	in.Name, in.Spec = c.Name, c.Spec
	if in.Preset, err = get[core.CamundaClusterPreset](ctx, reader, c.Spec.PresetRef); err != nil {
		return in, err
	}
	if in.Release, err = get[core.CamundaRelease](ctx, reader, c.Spec.ReleaseRef); err != nil {
		return in, err
	}
	in.Platform, err = get[core.CamundaPlatformConfig](ctx, reader, string(c.Spec.PlatformConfigRef))
	return in, err
}
