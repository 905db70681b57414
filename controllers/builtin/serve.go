package builtin

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers/owned"
	"github.com/fleetgate/fleetgate/controllers/plugin"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// The names of the inputs and outputs that the built-in options share.
const (
	keyStorageClass     = "storageClassName"
	keyObjectStorage    = "objectStorageConfig"
	keySecondaryStorage = "secondaryStorageConfig"
	keyAnnotations      = "serviceAccountAnnotations"
)

// +kubebuilder:rbac:groups=core.camunda.io,resources=elasticsearchclusters;databaseservers;databases,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=core.camunda.io,resources=secondarystorageconfigs;objectstorageconfigs;databaseconfigs;elasticsearchclusterpresets;databaseserverpresets,verbs=get;list;watch

// Setup restores the built-ins when mgr starts, and serves their requests.
func Setup(ctx context.Context, mgr manager.Manager, version string, account plugins.ServiceAccountReference) error {
	errs := []error{mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		// An edit that makes one of them invalid must not stop the reconcilers.
		if err := Write(ctx, mgr.GetClient(), version, account); err != nil && ctx.Err() == nil {
			mgr.GetLogger().Error(err, "Cannot restore a built-in")
		}
		return nil
	}))}

	s := server{reader: mgr.GetClient()}
	for _, p := range []plugin.Plugin{
		s.elasticsearch(),
		s.databaseServer(),
		s.managementDatabaseServer(),
		s.existingSecondaryStorage(),
		s.existingObjectStorage(),
		s.existingDatabaseConfigs(),
	} {
		p.ReadyMessage = "The operator serves the requests of this registration"
		errs = append(errs, plugin.Serve(ctx, mgr, p))
	}
	return errors.Join(errs...)
}

// server makes the six built-in plugins.
type server struct {
	reader client.Client
}

// find reads an object that may be absent, and then leaves obj empty.
func (s server) find(ctx context.Context, namespace, name string, obj client.Object) (found bool, err error) {
	err = s.reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// await blocks the request until a contract exists. It need not be Ready: the
// cluster that reads it reports that.
func (s server) await(ctx context.Context, request *plugin.Request, name string, contract client.Object) error {
	kind, err := s.reader.GroupVersionKindFor(contract)
	if err != nil {
		return err
	}
	found, err := s.find(ctx, request.Namespace, name, contract)
	if err != nil {
		return fmt.Errorf("read %s %s: %w", kind.Kind, name, err)
	}
	if !found {
		return plugin.Blocked("waiting for %s/%s/%s/%s", kind.GroupVersion(), kind.Kind, request.Namespace, name)
	}
	return nil
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

// created is the metadata of an object that a built-in option writes.
func created(request *plugin.Request, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Labels: owned.Labels(plugins.LabelRequest, request.Name, owned.LabelValue(request.Spec.Section))}
}

// one adapts a function of the request to a watch of one name.
func one(name func(*plugin.Request) string) func(*plugin.Request) []string {
	return func(request *plugin.Request) []string { return []string{name(request)} }
}
