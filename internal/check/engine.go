// Package check gives the cluster's verdict on manifests without a cluster: the
// engine, with fleetgate's CRDs, policies and webhooks plugged in.
package check

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/policies"
	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/webhooks"
)

// Options describe the cluster that is imagined.
type Options struct {
	// CRDs holds CRDs, admission policies and bindings that add to ours or
	// replace them. Other objects in it are ignored.
	CRDs []*unstructured.Unstructured
	// Enforcement, OperatorVersion and GateOnly are the settings of its fleetgate.
	Enforcement     webhooks.Enforcement
	OperatorVersion string
	// GateOnly leaves out the built-ins, the tenancy rules and all else that needs our reconcilers.
	GateOnly bool
}

// NewEngine returns an engine that enforces what a cluster with fleetgate
// installed does. It fails if a server would refuse one of options.CRDs.
func NewEngine(options Options) (*engine.Engine, error) {
	config, err := newConfig(options)
	if err != nil {
		return nil, err
	}
	return engine.New(config)
}

func newConfig(options Options) (engine.Config, error) {
	ours, err := ourCRDs()
	if err != nil {
		return engine.Config{}, err
	}
	config := engine.Config{LazyCRDs: ours, SkipCRDCheck: true}
	if err := addPolicies(&config, options); err != nil {
		return config, err
	}
	addWebhooks(&config, options)
	for _, object := range options.CRDs {
		if _, err := config.Add(object); err != nil {
			return config, err
		}
		if err := engine.CheckPolicy(object); err != nil {
			return config, err
		}
	}
	return config, checkCRDs(config.CRDs)
}

func addPolicies(config *engine.Config, options Options) error {
	var sets []policies.Set
	if options.GateOnly {
		sets = []policies.Set{policies.Protection}
	}
	ours, err := policies.Objects(sets...)
	for _, p := range ours {
		config.Policies, config.Bindings = append(config.Policies, p.Policy), append(config.Bindings, p.Binding)
	}
	return err
}

func addWebhooks(config *engine.Config, options Options) {
	objects := reader{objects: engine.ClusterFrom}
	if !options.GateOnly {
		objects.builtIns = func() (*engine.Store, error) { return builtIns(options.OperatorVersion) }
	}
	handlers := webhooks.New(webhooks.Options{
		Cached: objects, Enforcement: options.Enforcement, OperatorVersion: options.OperatorVersion, Controllers: !options.GateOnly,
	}).Handlers()
	for _, hook := range webhooks.Configuration().Webhooks {
		config.Webhooks = append(config.Webhooks, engine.Webhook{Config: hook, Handler: handlers[*hook.ClientConfig.Service.Path]})
	}
}

type crdLoader = func() (*apiextensionsv1.CustomResourceDefinition, error)

// ourCRDs finds each CRD's kind without parsing it, since a run meets few of them.
var ourCRDs = sync.OnceValues(func() (map[schema.GroupKind]crdLoader, error) {
	files, err := fs.Glob(crds.Manifests, "manifests/*.yaml")
	if err != nil {
		return nil, err
	}
	loaders := map[schema.GroupKind]crdLoader{}
	for _, file := range files {
		text, err := crds.Manifests.ReadFile(file)
		if err != nil {
			return nil, err
		}
		kind := schema.GroupKind{Group: lineAfter(text, "\n  group: "), Kind: lineAfter(text, "\n    kind: ")}
		loaders[kind] = sync.OnceValues(func() (*apiextensionsv1.CustomResourceDefinition, error) {
			crd := &apiextensionsv1.CustomResourceDefinition{}
			if err := parseCRD(text, crd); err != nil {
				return nil, fmt.Errorf("parse %s: %w", file, err)
			}
			return crd, nil
		})
	}
	return loaders, nil
})

// parseCRD is much of the time to a first answer, and this way is quicker than the YAML library's.
func parseCRD(text []byte, into *apiextensionsv1.CustomResourceDefinition) error {
	objects, err := manifest.Objects(manifest.FromBytes("", text))
	if err != nil {
		return err
	}
	data, err := json.Marshal(objects[0].Object)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func lineAfter(text []byte, prefix string) string {
	_, rest, _ := bytes.Cut(text, []byte(prefix))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(line)
}
