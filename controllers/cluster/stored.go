package cluster

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// stored is the workloads and volumes that a cluster has.
type stored struct {
	// brokers is nil until the first apply.
	brokers     *appsv1.StatefulSet
	deployments []*appsv1.Deployment
	claims      []corev1.PersistentVolumeClaim
}

func ofCluster(cluster *core.CamundaCluster) []client.ListOption {
	return []client.ListOption{
		client.InNamespace(cluster.Namespace),
		client.MatchingLabels{owned.ClusterLabel: owned.LabelValue(cluster.Name)},
	}
}

func (r *reconciler) readStored(ctx context.Context, cluster *core.CamundaCluster) (stored, error) {
	var found stored
	// Live, because a stale version on it would let a downgrade through.
	brokers := &appsv1.StatefulSet{}
	err := r.live.Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: brokerSetName(cluster.Name)}, brokers)
	if err != nil && !apierrors.IsNotFound(err) {
		return found, fmt.Errorf("read the brokers' StatefulSet: %w", err)
	}
	if brokers.Labels[owned.ClusterLabel] == owned.LabelValue(cluster.Name) {
		found.brokers = brokers
	}

	var deployments appsv1.DeploymentList
	if err := r.client.List(ctx, &deployments, ofCluster(cluster)...); err != nil {
		return found, fmt.Errorf("list Deployments: %w", err)
	}
	for i, deployment := range deployments.Items {
		// A feature may put the cluster's label on workloads of its own.
		if deployment.Name == owned.Name(cluster.Name, deployment.Labels[owned.ComponentLabel]) && slices.Contains(components, deployment.Labels[owned.ComponentLabel]) {
			found.deployments = append(found.deployments, &deployments.Items[i])
		}
	}

	var claims corev1.PersistentVolumeClaimList
	brokerLabels := client.MatchingLabels(owned.Selector(owned.ClusterLabel, cluster.Name, zeebe))
	if err := r.client.List(ctx, &claims, client.InNamespace(cluster.Namespace), brokerLabels); err != nil {
		return found, fmt.Errorf("list PersistentVolumeClaims: %w", err)
	}
	found.claims = claims.Items
	return found, nil
}

// brokerVersions returns the versions that have written the brokers' data.
func (s stored) brokerVersions() []string {
	if s.brokers != nil && s.brokers.Annotations[brokerVersionAnnotation] != "" {
		return []string{s.brokers.Annotations[brokerVersionAnnotation]}
	}
	var versions []string
	for _, claim := range s.claims {
		versions = append(versions, claim.Annotations[brokerVersionAnnotation])
	}
	return versions
}

// partitions returns the count that the brokers have run with, or 0.
func (s stored) partitions() int32 {
	if s.brokers == nil {
		return 0
	}
	count, _ := strconv.ParseInt(s.brokers.Annotations[partitionsAnnotation], 10, 32)
	return int32(count)
}

// rollouts returns the state of each workload by its component.
func (s stored) rollouts() map[string]rollout {
	rollouts := map[string]rollout{}
	if s.brokers != nil {
		rollouts[zeebe] = statefulSetRollout(s.brokers)
	}
	for _, deployment := range s.deployments {
		rollouts[deployment.Labels[owned.ComponentLabel]] = deploymentRollout(deployment)
	}
	return rollouts
}
