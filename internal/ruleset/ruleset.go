// Package ruleset loads the rules that the commands for rule authors work on.
package ruleset

import (
	"fmt"
	"io"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/internal/check"
	"github.com/fleetgate/fleetgate/internal/manifest"
)

// Set is fleetgate's rules, with a user's CRDs and policies added.
type Set struct {
	Engine *engine.Engine
	added  engine.Config
}

// Load adds the CRDs and policies under paths, of which there may be none.
func Load(paths []string, stdin io.Reader) (*Set, error) {
	set := &Set{}
	var objects []*unstructured.Unstructured
	var err error
	if len(paths) > 0 {
		if objects, set.added, err = read(paths, stdin); err != nil {
			return nil, err
		}
	}
	if set.Engine, err = check.NewEngine(check.Options{CRDs: objects}); err != nil {
		return nil, err
	}
	return set, nil
}

// Selects reports whether a rule is the user's. If the user added none, all are.
func (s *Set) Selects(site engine.RuleID) bool {
	return len(s.added.CRDs)+len(s.added.Policies) == 0 ||
		slices.ContainsFunc(s.added.Policies, func(p *admissionv1.ValidatingAdmissionPolicy) bool { return p.Name == site.Policy }) ||
		slices.ContainsFunc(s.added.CRDs, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
			return site.Kind.GroupKind() == schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
		})
}

// Definitions reads the CRDs, policies and bindings under paths, of which there may be none.
func Definitions(paths []string, stdin io.Reader) ([]*unstructured.Unstructured, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	objects, _, err := read(paths, stdin)
	return objects, err
}

// CRDs reads the CRDs under paths without judging them. Finding none is an error.
func CRDs(paths []string, stdin io.Reader) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	_, config, err := read(paths, stdin)
	if err != nil {
		return nil, err
	}
	if len(config.CRDs) == 0 {
		return nil, fmt.Errorf("no CRD in %s", strings.Join(paths, ", "))
	}
	return config.CRDs, nil
}

func read(paths []string, stdin io.Reader) (used []*unstructured.Unstructured, config engine.Config, err error) {
	objects, err := manifest.LoadDefinitions(paths, stdin)
	if err != nil {
		return nil, config, err
	}
	for _, object := range objects {
		if ok, err := config.Add(object); err != nil {
			return nil, config, err
		} else if ok {
			used = append(used, object)
		}
	}
	if len(used) == 0 {
		err = fmt.Errorf("no CRD or admission policy in %s", strings.Join(paths, ", "))
	}
	return used, config, err
}
