package claim

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/plan"
)

// children are the objects that point to a claim's name. They may belong to an
// earlier claim of that name, or to somebody else.
type children struct {
	requests []plugins.PluginRequest
	// cluster is nil if there is none of that name.
	cluster *core.CamundaCluster
}

func (r *reconciler) cachedChildren(ctx context.Context, key client.ObjectKey) (children, error) {
	var list plugins.PluginRequestList
	if err := r.client.List(ctx, &list, client.InNamespace(key.Namespace), client.MatchingFields{byClaim: key.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return children{}, fmt.Errorf("list the requests: %w", err)
	}
	cluster := &core.CamundaCluster{}
	if err := r.client.Get(ctx, key, cluster); err != nil {
		return children{requests: list.Items}, client.IgnoreNotFound(err)
	}
	return children{requests: list.Items, cluster: cluster}, nil
}

func (c children) all() []client.Object {
	var all []client.Object
	if c.cluster != nil {
		all = append(all, c.cluster)
	}
	for i := range c.requests {
		all = append(all, &c.requests[i])
	}
	return all
}

func (c children) ownRequests(owner *fleet.CamundaClusterClaim) []*plugins.PluginRequest {
	var own []*plugins.PluginRequest
	for i := range c.requests {
		if plan.Owns(owner, &c.requests[i]) {
			own = append(own, &c.requests[i])
		}
	}
	return own
}

// hasOwnerless reports whether the claim has a child to adopt.
func (c children) hasOwnerless(owner *fleet.CamundaClusterClaim) bool {
	return slices.ContainsFunc(c.all(), func(child client.Object) bool {
		return metav1.GetControllerOfNoCopy(child) == nil && plan.Owns(owner, child)
	})
}

// strays returns copies of the children that a claim of that name controls, if it is not owner, which may be nil.
func (c children) strays(name string, owner *fleet.CamundaClusterClaim) []client.Object {
	var strays []client.Object
	for _, child := range c.all() {
		ref := controllingClaim(child)
		if ref != nil && ref.Name == name && (owner == nil || ref.UID != owner.UID) && child.GetDeletionTimestamp() == nil {
			strays = append(strays, child.DeepCopyObject().(client.Object))
		}
	}
	return strays
}

func controllingClaim(child client.Object) *metav1.OwnerReference {
	ref := metav1.GetControllerOfNoCopy(child)
	if ref == nil || ref.Kind != string(plugins.ClaimKindCluster) || ref.APIVersion != fleet.GroupVersion.String() {
		return nil
	}
	return ref
}

// claimsOf names the claims that a child points to, by its controller or its label.
func claimsOf(child client.Object) []string {
	var names []string
	if ref := controllingClaim(child); ref != nil {
		names = append(names, ref.Name)
	}
	if label := child.GetLabels()[fleet.LabelClaim]; label != "" {
		names = append(names, label)
	}
	return slices.Compact(names)
}
