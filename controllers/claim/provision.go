package claim

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/plan"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

// provision writes the requests, the cluster and the status of a claim that passes its check.
func (r *reconciler) provision(ctx context.Context, in claim.Input, checked claim.Result, family children) error {
	owner := in.Claim
	own := family.ownRequests(owner)
	steps := plan.Requests(in, checked, plan.Store{
		Own: func(name string) *plugins.PluginRequest {
			if i := slices.IndexFunc(own, func(request *plugins.PluginRequest) bool { return request.Name == name }); i >= 0 {
				return own[i]
			}
			return nil
		},
		Put: func(request *plugins.PluginRequest) error { return r.writer.Apply(ctx, owner, request) },
	})
	var retry []error
	for _, step := range steps {
		retry = append(retry, transient(step.Err))
	}
	requestsReady := steps.RequestsReady()

	stored, filled := family.cluster, len(steps.Unfilled()) == 0
	if stored != nil && !filled {
		// The last value of a lost output must not come from a cache that is behind.
		stored = &core.CamundaCluster{}
		if err := r.live.Get(ctx, client.ObjectKeyFromObject(owner), stored); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("read the cluster: %w", err)
		}
	}
	if stored != nil && !plan.Owns(owner, stored) {
		stored = nil
	}
	clusterReady, controlled := plan.ClusterWaits(requestsReady), stored != nil && metav1.IsControlledBy(stored, owner)
	if stored != nil || filled {
		cluster, err := plan.Cluster(in, steps, stored)
		if err == nil {
			err = r.writer.Apply(ctx, owner, cluster)
			retry = append(retry, transient(err))
		}
		clusterReady, controlled = clusterState(cluster, err), controlled || err == nil
	}

	err := errors.Join(retry...)
	if apierrors.IsConflict(err) || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, r.report(ctx, owner, func(s *fleet.ClaimStatus) {
		s.ObservedGeneration = owner.Generation
		s.Requests = steps.States(checked)
		s.Cluster = nil
		if controlled {
			s.Cluster = &plugins.ClusterReference{Name: owner.Name}
		}
		forgetLoss(s, policyLost)
		status.Set(&s.Conditions, owner.Generation, requestsReady, clusterReady, steps.Ready(requestsReady, clusterReady))
	}))
}

func clusterState(cluster *core.CamundaCluster, err error) metav1.Condition {
	if err != nil {
		return plan.NotWritten(fleet.ConditionClusterReady, err)
	}
	return plan.ClusterReady(cluster)
}

// transient returns err if trying again could help. Otherwise a watch brings the next turn.
func transient(err error) error {
	if _, foreign := errors.AsType[*owned.ForeignError](err); foreign || apierrors.IsInvalid(err) {
		return nil
	}
	return err
}
