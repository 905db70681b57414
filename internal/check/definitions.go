package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/cel/engine"
)

// errRefusedCRD stands in for the verdict on an object whose CRD is a refused input.
var errRefusedCRD = errors.New("its CRD is refused")

func checkCRDs(definitions []*apiextensionsv1.CustomResourceDefinition) error {
	errs := make([]error, len(definitions))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, crd := range definitions {
		group.Go(func() error {
			for _, cause := range engine.CheckCRD(context.Background(), crd) {
				errs[i] = errors.Join(errs[i], fmt.Errorf("a server would refuse the CRD %s: %w", crd.Name, cause))
			}
			return nil
		})
	}
	return errors.Join(group.Wait(), errors.Join(errs...))
}

// engineWith installs definitions on top of config. One that a server would
// refuse leaves the one before it in force, as it would in a cluster.
func engineWith(config engine.Config, definitions []*unstructured.Unstructured) (*engine.Engine, error) {
	var added engine.Config
	for _, object := range definitions {
		if engine.CheckPolicy(object) != nil {
			continue
		}
		if _, err := added.Add(object); err != nil {
			return nil, err
		}
	}
	config.Policies = slices.Concat(config.Policies, added.Policies)
	config.Bindings = slices.Concat(config.Bindings, added.Bindings)

	loaders := maps.Clone(config.LazyCRDs)
	for _, crd := range config.CRDs {
		loaders[kindOf(crd)] = func() (*apiextensionsv1.CustomResourceDefinition, error) { return crd, nil }
	}
	for _, crd := range added.CRDs {
		previous := loaders[kindOf(crd)]
		loaders[kindOf(crd)] = func() (*apiextensionsv1.CustomResourceDefinition, error) {
			switch {
			case len(engine.CheckCRD(context.Background(), crd)) == 0:
				return crd, nil
			case previous != nil:
				return previous()
			}
			return nil, errRefusedCRD
		}
	}
	config.CRDs, config.LazyCRDs = nil, loaders
	return engine.New(config)
}

func kindOf(crd *apiextensionsv1.CustomResourceDefinition) schema.GroupKind {
	return schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
}

// defines reports whether one of definitions has the kind and name of another.
func defines(definitions []*unstructured.Unstructured, other *unstructured.Unstructured) bool {
	return slices.ContainsFunc(definitions, func(d *unstructured.Unstructured) bool {
		return d.GetName() == other.GetName() && d.GetKind() == other.GetKind()
	})
}

// without leaves out the definitions that others define too.
func without(definitions, others []*unstructured.Unstructured) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(definitions), func(d *unstructured.Unstructured) bool { return defines(others, d) })
}
