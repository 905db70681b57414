package cluster

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	policy "github.com/fleetgate/fleetgate/internal/policy/cluster"
)

// outcome is what one reconciliation found and did.
type outcome struct {
	stored

	// applied is nil if a failure came before the workloads were written.
	applied *inputs
	// stopped says that the workloads are meant to have no replicas.
	stopped bool
	failure error
}

// converge brings the cluster's objects into shape. All checks come before the
// first write, so that a failed one leaves a running cluster alone.
func (r *reconciler) converge(ctx context.Context, cluster *core.CamundaCluster, secrets secretSet, out *outcome) error {
	in, err := readInputs(ctx, r.client, cluster)
	if err != nil {
		return err
	}
	if message := policy.CheckPartitions(out.partitions(), *in.Zeebe.Partitions); message != "" {
		return &refusal{status.InvalidReference, message + "; set it in the spec, or name a preset with as many"}
	}
	permitted := cluster.Annotations[core.AllowVersionDowngradeAnnotation]
	if reason, message := policy.CheckVersionChange(out.brokerVersions(), in.Version, permitted); reason != "" {
		if err := r.revokeDowngrade(ctx, cluster); err != nil {
			return err
		}
		return &refusal{reason, message}
	}
	ownSecrets, err := secrets.render(ctx, in)
	if err != nil {
		return err
	}
	if err := r.checkAccounts(ctx, in); err != nil {
		return err
	}
	holder, err := r.backendHolder(ctx, in, out.brokers)
	if err != nil {
		return err
	}

	out.stopped = out.stopped || holder != ""
	wanted := render(in, out.stopped)
	keepClaimTemplate(wanted.brokers, out.brokers)
	if out.stopped {
		wanted.brokers.Annotations[brokerVersionAnnotation] = policy.RecordedWhileStopped(out.brokerVersions(), in.Version)
		wanted.brokers.Annotations[partitionsAnnotation] = strconv.Itoa(int(out.partitions()))
	}
	recorded := wanted.brokers.Annotations[brokerVersionAnnotation]
	if holder == "" {
		wanted.brokers.Labels[backendLabel] = in.backendID()
	}
	if err := r.apply(ctx, cluster, secrets, ownSecrets, wanted); err != nil {
		return err
	}
	r.warnOfShrink(cluster, in, out.stored)
	out.applied, out.brokers, out.deployments = &in, wanted.brokers, wanted.deployments

	err = errors.Join(r.revokeDowngrade(ctx, cluster), r.updateVolumes(ctx, in, recorded, out.claims), r.prune(ctx, cluster, in, wanted))
	if err == nil && holder != "" {
		return &refusal{StorageAlreadyAttached, fmt.Sprintf(
			"CamundaCluster %s already uses %s; this cluster stays at zero until one of them moves or is deleted", holder, in.backend())}
	}
	return err
}

// checkAccounts finds the ServiceAccounts that somebody else creates, which the cache does not hold.
func (r *reconciler) checkAccounts(ctx context.Context, in inputs) error {
	for _, account := range in.accounts() {
		if !account.create {
			if _, err := follow[corev1.ServiceAccount](ctx, r.live, in.namespace, account.name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reconciler) apply(ctx context.Context, cluster *core.CamundaCluster, secrets secretSet, ownSecrets []*corev1.Secret, wanted manifests) error {
	for _, secret := range ownSecrets {
		if err := r.writer.Apply(ctx, cluster, secret); err != nil {
			return err
		}
		secrets.remember(secret)
	}
	find := func(name string) (*corev1.Secret, error) { return secrets.find(ctx, cluster.Namespace, name) }
	for _, template := range wanted.podTemplates() {
		if err := stampConfigHash(template, find); err != nil {
			return err
		}
	}
	for _, obj := range wanted.objects() {
		if err := r.writer.Apply(ctx, cluster, obj); err != nil {
			return err
		}
	}
	return nil
}

// revokeDowngrade removes a permission that is used up or names another
// version, so that it cannot let a later mistake through.
func (r *reconciler) revokeDowngrade(ctx context.Context, cluster *core.CamundaCluster) error {
	if _, found := cluster.Annotations[core.AllowVersionDowngradeAnnotation]; !found {
		return nil
	}
	patch := client.MergeFromWithOptions(cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
	delete(cluster.Annotations, core.AllowVersionDowngradeAnnotation)
	if err := r.client.Patch(ctx, cluster, patch); err != nil {
		return fmt.Errorf("remove the annotation %s: %w", core.AllowVersionDowngradeAnnotation, err)
	}
	return nil
}
