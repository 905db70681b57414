package elasticsearch

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/internal/operator"
	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
	"github.com/fleetgate/fleetgate/controllers/internal/refs"
	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

const (
	credentialsReady   = "CredentialsReady"
	keystoreReady      = "KeystoreReady"
	elasticsearchReady = "ElasticsearchReady"
	contractReady      = "StorageContractReady"
	snapshotsReady     = "SnapshotRepositoryReady"
	metricsReady       = "MetricsReady"
)

type reconciler struct {
	client  client.Client
	writer  owned.Writer
	secrets *secrets.Tracker
	grace   status.Grace
	eck     *operator.Kind[eckSpec, eckStatus]
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	secretReader := r.secrets.Begin(request)
	c := &core.ElasticsearchCluster{}
	if err := r.client.Get(ctx, request.NamespacedName, c); err != nil || c.DeletionTimestamp != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	report := outcome.Begin(r.client, c, &c.Status.CommonStatus)
	remaining, err := r.sync(ctx, secretReader, report, c)
	return report.End(ctx, remaining, err)
}

func (r *reconciler) sync(ctx context.Context, secretReader secrets.Reader, report outcome.Report, stored *core.ElasticsearchCluster) (time.Duration, error) {
	current, err := r.eck.Get(ctx, stored.Namespace, eckName(stored))
	if err != nil {
		return 0, err
	}
	c, err := r.effective(ctx, stored)
	if err != nil {
		return 0, err
	}
	claims, err := r.claims(ctx, c)
	if err != nil {
		return 0, err
	}
	// A refused version is reported last: the cluster keeps being managed at the old one.
	versionRefused := keepData(&c.Spec, current.Spec, claims, stored.Status.Version)

	if err := r.applyCredentials(ctx, secretReader, c); err != nil {
		return 0, report.Fail(credentialsReady, err)
	}
	report.Set(status.True(credentialsReady, status.Healthy, "Camunda's user and role are in place"))

	keystore, err := checkKeystore(ctx, secretReader, c)
	if err != nil {
		return 0, report.Fail(keystoreReady, err)
	}
	report.Set(keystore)

	observed, overdue, err := r.run(ctx, c, current, claims, &stored.Status)
	if foreign, ok := errors.AsType[*owned.ForeignError](err); ok {
		return reportBlocked(report, r.grace, stored, foreign), nil
	}
	if err != nil {
		return 0, report.Fail(elasticsearchReady, err)
	}
	workload, remaining := r.grace.Judge(stored.Status.Conditions, observed, overdue)
	report.Set(workload)

	if err := r.publish(ctx, c); err != nil {
		return remaining, report.Fail(contractReady, err)
	}
	snapshots := operator.Unserved(snapshotsReady, c.Spec.SnapshotStorageRef != "", operator.NotBackedUp+"fleetgate registers no snapshot repository")
	report.Set(
		status.True(contractReady, status.Healthy, "SecondaryStorageConfig "+string(c.Spec.SecondaryStorageConfig)+" is in place"),
		snapshots,
		operator.Unserved(metricsReady, wantsMetrics(c.Spec), "fleetgate runs no metrics exporter"),
	)
	if versionRefused != nil {
		return remaining, versionRefused
	}
	report.Set(operator.NoteBackup(status.Aggregate(workload), snapshots))
	return remaining, nil
}

// reportBlocked times the wait for a name that somebody else holds, and returns when to look again.
func reportBlocked(report outcome.Report, grace status.Grace, c *core.ElasticsearchCluster, foreign *owned.ForeignError) time.Duration {
	workload, remaining := grace.Judge(c.Status.Conditions, status.False(elasticsearchReady, status.Blocked, foreign.Error()), status.Down)
	report.Set(workload, status.Aggregate(workload))
	return status.Soonest(remaining, outcome.RetryInterval)
}

// effective returns a copy of the cluster with its preset and release merged in.
func (r *reconciler) effective(ctx context.Context, stored *core.ElasticsearchCluster) (*core.ElasticsearchCluster, error) {
	var preset core.ElasticsearchClusterPreset
	if err := refs.Get(ctx, r.client, "", stored.Spec.PresetRef, &preset); err != nil {
		return nil, err
	}
	var release core.CamundaRelease
	if err := refs.Get(ctx, r.client, "", stored.Spec.ReleaseRef, &release); err != nil {
		return nil, err
	}
	c := stored.DeepCopy()
	c.Spec = merge(c.Spec, preset.Spec.Cluster, release.Spec)
	return c, validate(c)
}

func (r *reconciler) applyCredentials(ctx context.Context, secretReader secrets.Reader, c *core.ElasticsearchCluster) error {
	password, err := secretReader.Password(ctx, c.Namespace, userSecretName(c), corev1.BasicAuthPasswordKey)
	if err != nil {
		return err
	}
	if err := r.writer.Apply(ctx, c, renderUser(c, password)); err != nil {
		return err
	}
	secretReader.Watch(c.Namespace, rolesSecretName(c))
	return r.writer.Apply(ctx, c, renderRoles(c))
}

func checkKeystore(ctx context.Context, secretReader secrets.Reader, c *core.ElasticsearchCluster) (metav1.Condition, error) {
	if len(c.Spec.SecureSettings) == 0 {
		return status.True(keystoreReady, status.Disabled, "Not configured"), nil
	}
	for _, setting := range c.Spec.SecureSettings {
		var keys []string
		for _, entry := range setting.Entries {
			keys = append(keys, entry.Key)
		}
		if _, err := secretReader.Get(ctx, c.Namespace, setting.SecretName, keys...); err != nil {
			return metav1.Condition{}, err
		}
	}
	return status.True(keystoreReady, status.Healthy, "The Secrets of the secure settings exist"), nil
}

// run has ECK run or stop the cluster, and records its version and volumes in observed.
func (r *reconciler) run(ctx context.Context, c *core.ElasticsearchCluster, current *eckCluster, claims []corev1.PersistentVolumeClaim, observed *core.ElasticsearchClusterStatus) (_ metav1.Condition, overdue string, err error) {
	observed.Volumes = operator.Volumes(claims)
	if err := r.keepRetention(ctx, c, claims); err != nil {
		return metav1.Condition{}, "", err
	}
	if c.Spec.Suspend {
		condition, err := r.suspend(ctx, c, current)
		return condition, "", err
	}

	if err := r.applyAccount(ctx, c); err != nil {
		return metav1.Condition{}, "", err
	}
	running, err := r.eck.Apply(ctx, r.writer, c, renderCluster(c))
	if err != nil {
		return metav1.Condition{}, "", err
	}
	observed.Version = cmp.Or(running.Status.Version, observed.Version)
	condition, overdue := health(running.Status)
	return condition, overdue, nil
}

func (r *reconciler) claims(ctx context.Context, c *core.ElasticsearchCluster) ([]corev1.PersistentVolumeClaim, error) {
	return operator.Claims(ctx, r.client, c, owned.ElasticsearchClusterLabel)
}

func (r *reconciler) applyAccount(ctx context.Context, c *core.ElasticsearchCluster) error {
	switch account := c.Spec.ServiceAccount; {
	case account == nil:
	case ptr.Deref(account.Create, true):
		if err := r.writer.Apply(ctx, c, renderAccount(c)); err != nil {
			return err
		}
	default:
		// Other people's ServiceAccounts are neither cached nor watched.
		if err := refs.Get(ctx, r.writer.Live, c.Namespace, accountName(c), &corev1.ServiceAccount{}); err != nil {
			why, _ := outcome.Explain(err)
			return outcome.Poll(why.Reason, why.Message)
		}
	}
	return r.writer.Prune(ctx, c, owned.ElasticsearchClusterLabel, &corev1.ServiceAccountList{}, accountName(c))
}

func (r *reconciler) publish(ctx context.Context, c *core.ElasticsearchCluster) error {
	if err := r.writer.Apply(ctx, c, renderContract(c)); err != nil {
		return err
	}
	return r.writer.Prune(ctx, c, owned.ElasticsearchClusterLabel, &core.SecondaryStorageConfigList{}, string(c.Spec.SecondaryStorageConfig))
}

func wantsMetrics(spec core.ElasticsearchClusterSpec) bool {
	return spec.Monitoring != nil && spec.Monitoring.ServiceMonitor != nil && spec.Monitoring.ServiceMonitor.Enabled
}
