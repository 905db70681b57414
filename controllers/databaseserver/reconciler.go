package databaseserver

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	clusterReady    = "ClusterReady"
	contractReady   = "ContractReady"
	archiveReady    = "ArchiveReady"
	monitoringReady = "MonitoringReady"
)

type reconciler struct {
	client  client.Client
	writer  owned.Writer
	secrets *secrets.Tracker
	grace   status.Grace
	cnpg    *operator.Kind[cnpgSpec, cnpgStatus]
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	secretReader := r.secrets.Begin(request)
	s := &core.DatabaseServer{}
	if err := r.client.Get(ctx, request.NamespacedName, s); err != nil || s.DeletionTimestamp != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	report := outcome.Begin(r.client, s, &s.Status.CommonStatus)
	remaining, err := r.sync(ctx, secretReader, report, s)
	return report.End(ctx, remaining, err)
}

func (r *reconciler) sync(ctx context.Context, secretReader secrets.Reader, report outcome.Report, stored *core.DatabaseServer) (time.Duration, error) {
	current, err := r.cnpg.Get(ctx, stored.Namespace, stored.Name)
	if err != nil {
		return 0, err
	}
	s, images, err := r.effective(ctx, stored)
	if err != nil {
		return 0, err
	}
	// A refused version is reported last: the server keeps being managed at the old one.
	versionRefused := keepData(&s.Spec, current.Spec)

	cluster, err := r.run(ctx, s, images)
	if err != nil {
		return 0, report.Fail(clusterReady, err)
	}
	observed, overdue := health(cluster, s.Spec.Suspend)
	workload, remaining := r.grace.Judge(stored.Status.Conditions, observed, overdue)
	report.Set(workload)

	claims, err := operator.Claims(ctx, r.client, s, owned.DatabaseServerLabel)
	if err != nil {
		return remaining, err
	}
	stored.Status.Volumes = operator.Volumes(claims)
	stored.Status.Cluster, stored.Status.Version = cluster.Name, string(s.Spec.Version)
	stored.Status.SystemIdentifier = cmp.Or(cluster.Status.SystemID, stored.Status.SystemIdentifier)

	contract, err := r.publish(ctx, secretReader, s)
	if err != nil {
		return remaining, report.Fail(contractReady, err)
	}
	archive := operator.Unserved(archiveReady, s.Spec.Archive != nil, operator.NotBackedUp+"fleetgate keeps no PostgreSQL archive")
	report.Set(contract, archive, operator.Unserved(monitoringReady, wantsMonitoring(s.Spec), "fleetgate creates no PodMonitor"))
	if versionRefused != nil {
		return remaining, versionRefused
	}
	report.Set(operator.NoteBackup(status.Aggregate(workload, contract), archive))
	return remaining, nil
}

// effective returns a copy of the server with its preset and release merged in.
func (r *reconciler) effective(ctx context.Context, stored *core.DatabaseServer) (*core.DatabaseServer, core.PlatformImages, error) {
	var preset core.DatabaseServerPreset
	if err := refs.Get(ctx, r.client, "", stored.Spec.PresetRef, &preset); err != nil {
		return nil, core.PlatformImages{}, err
	}
	var release core.CamundaRelease
	if err := refs.Get(ctx, r.client, "", stored.Spec.ReleaseRef, &release); err != nil {
		return nil, core.PlatformImages{}, err
	}
	s := stored.DeepCopy()
	s.Spec = merge(s.Spec, preset.Spec.Server, release.Spec)

	var platform core.CamundaPlatformConfig
	if err := refs.Get(ctx, r.client, "", string(s.Spec.PlatformConfigRef), &platform); err != nil {
		return nil, core.PlatformImages{}, err
	}
	return s, platform.Spec.Images, validate(s.Spec)
}

func (r *reconciler) run(ctx context.Context, s *core.DatabaseServer, images core.PlatformImages) (*cnpgCluster, error) {
	if err := r.writer.Apply(ctx, s, renderAccount(s)); err != nil {
		return nil, err
	}
	cluster, err := r.cnpg.Apply(ctx, r.writer, s, renderCluster(s, images))
	if foreign, ok := errors.AsType[*owned.ForeignError](err); ok {
		return nil, outcome.Poll(status.ClusterTaken, foreign.Error())
	}
	return cluster, err
}

// publish writes the contract once there are credentials for it to name.
func (r *reconciler) publish(ctx context.Context, secretReader secrets.Reader, s *core.DatabaseServer) (metav1.Condition, error) {
	_, err := secretReader.Get(ctx, s.Namespace, superuserSecretName(s), corev1.BasicAuthUsernameKey, corev1.BasicAuthPasswordKey)
	if _, missing := errors.AsType[*secrets.MissingError](err); missing {
		return status.False(contractReady, status.PrerequisiteNotMet, "waiting for CloudNativePG to write the Secret "+superuserSecretName(s)), nil
	}
	if err != nil {
		return metav1.Condition{}, err
	}
	if err := r.writer.Apply(ctx, s, renderContract(s)); err != nil {
		return metav1.Condition{}, err
	}
	name := string(s.Spec.DatabaseServerConfig)
	return status.True(contractReady, status.Healthy, "DatabaseServerConfig "+name+" is in place"),
		r.writer.Prune(ctx, s, owned.DatabaseServerLabel, &core.DatabaseServerConfigList{}, name)
}

func wantsMonitoring(spec core.DatabaseServerSpec) bool {
	return spec.Monitoring != nil && spec.Monitoring.PodMonitor != nil && spec.Monitoring.PodMonitor.Enabled
}
