package cluster

import (
	"context"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/status"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	policy "github.com/fleetgate/fleetgate/internal/policy/cluster"
)

// inputs is a cluster's effective configuration and the contracts that it names.
type inputs struct {
	policy.Effective

	namespace string
	// Either elasticsearch is set, or database and server are.
	elasticsearch *core.ElasticsearchStorage
	database      *core.DatabaseConfigSpec
	server        *core.DatabaseServerConfigSpec
	// bucket is nil without backup storage.
	bucket *core.ObjectStorageConfigSpec
}

// refusal is a reason not to apply anything that only a change of some object can remove.
type refusal struct{ reason, message string }

func (r *refusal) Error() string { return r.message }

func readInputs(ctx context.Context, reader client.Reader, cluster *core.CamundaCluster) (in inputs, err error) {
	in.namespace = cluster.Namespace
	if in.Effective, err = readEffective(ctx, reader, cluster); err != nil {
		return in, err
	}
	if err := in.readSecondaryStorage(ctx, reader); err != nil {
		return in, err
	}
	bucket, err := follow[core.ObjectStorageConfig](ctx, reader, in.namespace, in.BackupStorageRef)
	if bucket != nil {
		in.bucket = &bucket.Spec
	}
	return in, err
}

func readEffective(ctx context.Context, reader client.Reader, cluster *core.CamundaCluster) (_ policy.Effective, err error) {
	in := policy.Input{Name: cluster.Name, Spec: cluster.Spec}
	if in.Preset, err = follow[core.CamundaClusterPreset](ctx, reader, "", in.Spec.PresetRef); err != nil {
		return policy.Effective{}, err
	}
	if in.Release, err = follow[core.CamundaRelease](ctx, reader, "", in.Spec.ReleaseRef); err != nil {
		return policy.Effective{}, err
	}
	if in.Platform, err = follow[core.CamundaPlatformConfig](ctx, reader, "", string(in.Spec.PlatformConfigRef)); err != nil {
		return policy.Effective{}, err
	}
	effective := policy.Resolve(in)
	if problems := effective.Problems(); len(problems) > 0 {
		return effective, &refusal{status.InvalidReference, policy.Summary(problems)}
	}
	return effective, nil
}

func (in *inputs) readSecondaryStorage(ctx context.Context, reader client.Reader) error {
	storage, err := get[core.SecondaryStorageConfig](ctx, reader, in.namespace, in.StorageRef)
	if err != nil {
		return err
	}
	if storage.Spec.RDBMS == nil {
		in.elasticsearch = storage.Spec.Elasticsearch
		return nil
	}
	database, err := get[core.DatabaseConfig](ctx, reader, in.namespace, storage.Spec.RDBMS.DatabaseConfigRef)
	if err != nil {
		return err
	}
	server, err := get[core.DatabaseServerConfig](ctx, reader, in.namespace, database.Spec.ServerRef)
	if err != nil {
		return err
	}
	in.database, in.server = &database.Spec, &server.Spec
	return nil
}

type object[T any] interface {
	*T
	client.Object
}

// follow reads the object of an optional reference, and returns nil if the reference is unset.
func follow[T any, P object[T]](ctx context.Context, reader client.Reader, namespace, name string) (P, error) {
	if name == "" {
		return nil, nil
	}
	return get[T, P](ctx, reader, namespace, name)
}

func get[T any, P object[T]](ctx context.Context, reader client.Reader, namespace, name string) (P, error) {
	obj := P(new(T))
	err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj)
	kind := reflect.TypeFor[T]().Name()
	switch {
	case apierrors.IsNotFound(err):
		return nil, &refusal{status.InvalidReference, fmt.Sprintf("%s %q does not exist", kind, name)}
	case err != nil:
		return nil, fmt.Errorf("read %s %q: %w", kind, name, err)
	}
	return obj, nil
}
