package database

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fleetgate/fleetgate/controllers/internal/outcome"
	"github.com/fleetgate/fleetgate/controllers/internal/refs"
	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/secrets"
	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/postgres"
)

const (
	bindingsReady         = "BindingsReady"
	serverIdentityUnknown = "ServerIdentityUnknown"

	turnDelay = 100 * time.Millisecond
)

type reconciler struct {
	client  client.Client
	writer  owned.Writer
	secrets *secrets.Tracker
	dial    postgres.DialFunc
	events  events.EventRecorder
	turns   turns
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	secretReader := r.secrets.Begin(request)
	d := &core.Database{}
	if err := r.client.Get(ctx, request.NamespacedName, d); err != nil || d.DeletionTimestamp != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	read, wasReady := d.ResourceVersion, isReady(d)
	report := outcome.Begin(r.client, d, &d.Status.CommonStatus)

	config, err := r.identifiedServer(ctx, d)
	if err == nil {
		key := collisionKey(config.Status.SystemIdentifier, d.Spec.DatabaseName)
		release, ok := r.turns.take(d.Namespace+"@"+config.Status.ProbedEndpoint, key)
		if !ok {
			return reconcile.Result{RequeueAfter: wait.Jitter(turnDelay, 4)}, nil
		}
		defer release()
		err = r.bind(ctx, secretReader, d, config, key)
	}
	if err != nil {
		err = report.Fail(bindingsReady, err)
	} else {
		bindings := status.True(bindingsReady, status.Healthy, "The database, its roles, Secrets and contracts are in place")
		report.Set(bindings, status.Aggregate(bindings))
	}

	result, err := report.End(ctx, 0, err)
	if written := d.ResourceVersion != read; written {
		r.announce(d, wasReady)
		err = errors.Join(err, r.awaitCached(ctx, d))
	}
	return result, err
}

// bind takes the key only once the server has accepted the Database, so that a
// refused one cannot keep the rightful one out.
func (r *reconciler) bind(ctx context.Context, secretReader secrets.Reader, d *core.Database, config *core.DatabaseServerConfig, key string) error {
	if err := r.checkFree(ctx, d, key); err != nil {
		return err
	}
	if err := r.provision(ctx, secretReader, d, config); err != nil {
		return explainServer(err)
	}
	d.Status.CollisionKey = key
	return r.publish(ctx, d)
}

// identifiedServer returns the Database's server, once a probe has told which one that is.
func (r *reconciler) identifiedServer(ctx context.Context, d *core.Database) (*core.DatabaseServerConfig, error) {
	config := &core.DatabaseServerConfig{}
	if err := refs.Get(ctx, r.client, d.Namespace, d.Spec.ServerRef, config); err != nil {
		return nil, err
	}
	ready := meta.FindStatusCondition(config.Status.Conditions, status.Ready)
	if config.Status.SystemIdentifier == "" || config.Status.ProbedEndpoint != postgres.Endpoint(config.Spec.Host, config.Spec.Port) {
		message := fmt.Sprintf("waiting for DatabaseServerConfig %q to reach its server", config.Name)
		if ready != nil && ready.Reason != status.Healthy {
			message += ": " + ready.Message
		}
		return nil, &outcome.WaitError{Reason: serverIdentityUnknown, Message: message}
	}
	if ready != nil && ready.Reason == status.ConnectionFailed {
		return nil, &outcome.WaitError{Reason: ready.Reason, Message: ready.Message}
	}
	return config, nil
}

// provision stores the passwords before it sets them, so that none is ever in use and lost.
func (r *reconciler) provision(ctx context.Context, secretReader secrets.Reader, d *core.Database, config *core.DatabaseServerConfig) error {
	if name := applicationSecretName(d); name == backupSecretName(d) {
		return outcome.Invalid("applicationCredentials and backupCredentials both name the Secret %q; give each its own", name)
	}
	ref := config.Spec.AdminCredentialsSecretRef
	admin, err := secretReader.Get(ctx, d.Namespace, ref.Name, ref.UsernameKey, ref.PasswordKey)
	if err != nil {
		return err
	}
	server := postgres.Server{
		Host: config.Spec.Host, Port: config.Spec.Port, Dial: r.dial,
		User: string(admin.Data[ref.UsernameKey]), Password: string(admin.Data[ref.PasswordKey]),
	}
	database := logical(d)
	if err := server.Check(ctx, database); err != nil {
		return err
	}

	if database.Password, err = r.keepPassword(ctx, secretReader, d, applicationSecretName(d), database.Name); err != nil {
		return err
	}
	if database.Backup.Enabled {
		if database.Backup.Password, err = r.keepPassword(ctx, secretReader, d, backupSecretName(d), database.Backup.Name); err != nil {
			return err
		}
	}
	return server.Provision(ctx, database)
}

func (r *reconciler) keepPassword(ctx context.Context, secretReader secrets.Reader, d *core.Database, secretName, role string) (string, error) {
	password, err := secretReader.Password(ctx, d.Namespace, secretName, corev1.BasicAuthPasswordKey)
	if err != nil {
		return "", err
	}
	return string(password), r.writer.Apply(ctx, d, renderSecret(d, secretName, role, password))
}

// publish writes the contracts, and removes what earlier names left behind.
func (r *reconciler) publish(ctx context.Context, d *core.Database) error {
	if err := r.writer.Apply(ctx, d, renderConfig(d)); err != nil {
		return err
	}
	if d.Spec.SecondaryStorageConfig != "" {
		if err := r.writer.Apply(ctx, d, renderSecondaryStorage(d)); err != nil {
			return err
		}
	}
	return errors.Join(
		r.writer.Prune(ctx, d, owned.DatabaseLabel, &core.SecondaryStorageConfigList{}, string(d.Spec.SecondaryStorageConfig)),
		r.writer.Prune(ctx, d, owned.DatabaseLabel, &core.DatabaseConfigList{}, configName(d)),
		r.writer.Prune(ctx, d, owned.DatabaseLabel, &corev1.SecretList{}, applicationSecretName(d), backupSecretName(d)),
	)
}

// explainServer gives the server's answers their reasons. No watch sees a server change, so they are polled.
func explainServer(err error) error {
	if failed, ok := errors.AsType[*postgres.ConnectError](err); ok {
		return outcome.Poll(status.ConnectionFailed, failed.Error())
	}
	if refused, ok := errors.AsType[*postgres.RefusedError](err); ok {
		return outcome.Poll(status.InvalidReference, refused.Error())
	}
	return err
}
