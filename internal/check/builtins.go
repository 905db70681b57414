package check

import (
	"cmp"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/crds/builtin"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

var builtInsByVersion memo[string, *engine.Store]

// builtIns returns the core sections and the built-in registrations, as a cluster stores them.
func builtIns(operatorVersion string) (*engine.Store, error) {
	return builtInsByVersion.get(operatorVersion, func() (*engine.Store, error) { return loadBuiltIns(operatorVersion) })
}

func loadBuiltIns(operatorVersion string) (*engine.Store, error) {
	sections, sectionsErr := builtin.Sections()
	registrations, registrationsErr := builtin.Registrations(
		cmp.Or(operatorVersion, builtin.OperatorVersion), plugins.ServiceAccountReference{Namespace: "fleetgate-system", Name: "fleetgate"})
	ours, crdsErr := ourCRDs()
	defaults, err := engine.New(engine.Config{LazyCRDs: ours, SkipCRDCheck: true})
	if err := errors.Join(sectionsErr, registrationsErr, crdsErr, err); err != nil {
		return nil, err
	}
	store := engine.NewStore()
	return store, errors.Join(putDefaulted(store, defaults, sections), putDefaulted(store, defaults, registrations))
}

func putDefaulted[T runtime.Object](store *engine.Store, defaults *engine.Engine, objects []T) error {
	for _, typed := range objects {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
		if err != nil {
			return err
		}
		stored, err := defaults.Read(&unstructured.Unstructured{Object: content})
		if err != nil {
			return err
		}
		store.Put(stored)
	}
	return nil
}
