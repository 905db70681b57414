package explain

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/plan"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
)

// children are the requests of a claim's namespace and the cluster of its name, whoever owns them.
type children struct {
	owner    *fleet.CamundaClusterClaim
	requests []plugins.PluginRequest
	cluster  *core.CamundaCluster
}

func readChildren(ctx context.Context, reader client.Reader, owner *fleet.CamundaClusterClaim) (children, error) {
	var list plugins.PluginRequestList
	if err := reader.List(ctx, &list, client.InNamespace(owner.Namespace)); err != nil {
		return children{}, fmt.Errorf("list the requests: %w", err)
	}
	found, cluster := children{owner: owner, requests: list.Items}, &core.CamundaCluster{}
	err := reader.Get(ctx, client.ObjectKeyFromObject(owner), cluster)
	if err == nil {
		found.cluster = cluster
	}
	return found, client.IgnoreNotFound(err)
}

func (c children) request(name string) *plugins.PluginRequest {
	if i := slices.IndexFunc(c.requests, func(r plugins.PluginRequest) bool { return r.Name == name }); i >= 0 {
		return &c.requests[i]
	}
	return nil
}

// dryRun answers each write as the API server would.
func (c children) dryRun() plan.Store {
	return plan.Store{
		Own: func(name string) *plugins.PluginRequest {
			if stored := c.request(name); stored != nil && plan.Owns(c.owner, stored) {
				return stored
			}
			return nil
		},
		Put: func(want *plugins.PluginRequest) error {
			stored := c.request(want.Name)
			if stored == nil {
				return nil
			}
			if !plan.Owns(c.owner, stored) {
				return foreign("PluginRequest", stored)
			}
			want.ObjectMeta, want.Status = stored.ObjectMeta, stored.Status
			if !sameSpec(want.Spec, stored.Spec) {
				want.Generation++
			}
			return nil
		},
	}
}

func sameSpec(a, b plugins.RequestSpec) bool {
	if a.Parameters != nil && b.Parameters != nil && parameters.Equal(a.Parameters.Raw, b.Parameters.Raw) {
		a.Parameters = b.Parameters
	}
	return equality.Semantic.DeepEqual(a, b)
}

func foreign(kind string, child metav1.Object) error {
	return &owned.ForeignError{Kind: kind, Name: child.GetName(), Controller: metav1.GetControllerOf(child)}
}
