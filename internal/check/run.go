package check

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/internal/manifest"
)

// A run knows the cluster before and after the inputs are applied.
type run struct {
	Request
	before, after stage
	inputs        *fileLayer
	// earlier holds the versions of the inputs that --old or --base gives.
	earlier *world
	// removals holds what the base has lost, unless it is among the inputs.
	removals layer
	// removalsOutside holds the same for the files outside the paths.
	removalsOutside layer
	mistakes        memo[schema.GroupVersionKind, *mistake]
	// omissions apply to every object.
	omissions []string
}

// A stage is the rules and the objects of a cluster at one time.
type stage struct {
	engine *engine.Engine
	world  *world
}

func newRun(ctx context.Context, request Request) (*run, error) {
	r := &run{Request: request, earlier: &world{}}
	if r.Status && !r.hasEarlier() {
		return nil, errors.New("a status write needs the stored object: give --old, --base or --cluster")
	}
	var errs []error
	read := func(sources ...[]manifest.Source) *fileLayer {
		x, err := newIndex(slices.Concat(sources...))
		errs = append(errs, err)
		return &fileLayer{index: x, place: r.placeOld, store: r.asStored}
	}
	base := r.Base
	if base == nil {
		base = &manifest.Base{}
	}
	r.inputs = read(r.Inputs.Sources)
	given, old, changed := read(r.Context), read(r.Old, base.Unchanged), read(base.Changed)
	outsideBefore, outsideAfter := read(base.Before), read(base.After)
	if err := errors.Join(append(errs, readable(r.Context), readable(r.Old))...); err != nil {
		return nil, err
	}
	r.inputs.place, r.inputs.differs = r.place, func(e *entry) bool { return r.differs(ctx, e) }
	r.inputs.store = func(k key, object *unstructured.Unstructured) *unstructured.Unstructured {
		return r.applied(ctx, k, object)
	}

	r.removalsOutside = difference{outsideBefore, outsideAfter}
	r.earlier.layers = []layer{changed, old, r.removalsOutside}
	r.removals = difference{changed, difference{outsideAfter, outsideBefore}}
	r.before.world = &world{layers: append(slices.Clone(r.earlier.layers), given)}
	if r.Cluster != nil {
		// What a cluster holds is truer than what git says that it should.
		r.before.world.layers = slices.Insert(r.before.world.layers, 0, layer(r.Cluster))
	}
	r.after.world = &world{layers: slices.Concat([]layer{r.inputs, removed{r.removals}}, r.before.world.layers)}
	dropped := without(changed.definitions, slices.Concat(r.inputs.definitions, without(outsideAfter.definitions, outsideBefore.definitions)))
	if err := r.startEngines(ctx, slices.Concat(given.definitions, old.definitions, changed.definitions), dropped); err != nil {
		return nil, err
	}
	go r.compileAhead(given.index)
	return r, nil
}

// compileAhead has a second core prepare what the webhooks will need, while the
// first compiles the schema of the first input. Whoever needs a part gets its error too.
func (r *run) compileAhead(given *index) {
	ours, _ := ourCRDs()
	if !slices.ContainsFunc(slices.Collect(maps.Keys(ours)), func(kind schema.GroupKind) bool { return r.inputs.holders[kind.Kind] != nil }) {
		return
	}
	r.after.engine.CompileWebhooks()
	for gvk := range scheme().AllKnownTypes() {
		if given.holders[gvk.Kind] != nil {
			_, _ = r.before.engine.Resource(gvk)
		}
	}
	_, _ = builtIns(r.OperatorVersion)
}

// readable fails on a broken document, which would otherwise look like a missing object.
func readable(sources []manifest.Source) error {
	for _, source := range sources {
		for d, err := range source.Documents() {
			if err := errors.Join(err, d.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// startEngines takes the definitions that other files show to be installed, and those that the change removes.
func (r *run) startEngines(ctx context.Context, installed, dropped []*unstructured.Unstructured) error {
	config, err := newConfig(r.Options)
	if err != nil {
		return err
	}
	installed = without(installed, r.CRDs)
	// A CRD outlives its manifest for as long as it has objects.
	dropped = slices.DeleteFunc(dropped, func(d *unstructured.Unstructured) bool { return d.GetKind() == crdKind.Kind })
	before, after := config, config
	if r.Cluster != nil {
		before.LazyCRDs = maps.Clone(config.LazyCRDs)
		r.Cluster.addCRDs(ctx, before.LazyCRDs)
		after = before
		allowed, err := r.Cluster.addPolicies(ctx, &before, nil)
		if err == nil {
			_, err = r.Cluster.addPolicies(ctx, &after, dropped)
		}
		if err != nil {
			return err
		}
		if !allowed {
			r.omissions = append(r.omissions, unreadPolicies)
		}
	}
	if r.before.engine, err = engineWith(before, installed); err != nil {
		return err
	}
	known := slices.Concat(installed, r.CRDs)
	adds := slices.ContainsFunc(r.inputs.definitions, func(input *unstructured.Unstructured) bool {
		return !slices.ContainsFunc(known, func(o *unstructured.Unstructured) bool { return reflect.DeepEqual(o, input) })
	})
	if r.after.engine = r.before.engine; adds || len(dropped) > 0 {
		r.after.engine, err = engineWith(after, slices.Concat(without(installed, dropped), r.inputs.definitions))
	}
	return err
}

func (r *run) hasEarlier() bool { return len(r.Old) > 0 || r.Base != nil || r.Cluster != nil }

// knowsCluster is false if nothing says what exists besides the inputs.
func (r *run) knowsCluster() bool { return r.hasEarlier() || len(r.Context) > 0 }

func (r *run) place(object *unstructured.Unstructured) key {
	return place(r.after.engine, object, r.Namespace)
}

func (r *run) placeOld(object *unstructured.Unstructured) key {
	return place(r.readerOf(object), object, r.Namespace)
}

// readerOf returns the engine under whose CRD an existing object was stored.
func (r *run) readerOf(object *unstructured.Unstructured) *engine.Engine {
	if _, err := r.before.engine.Resource(object.GroupVersionKind()); err != nil {
		return r.after.engine
	}
	return r.before.engine
}

func (r *run) asStored(_ key, object *unstructured.Unstructured) *unstructured.Unstructured {
	if stored, err := r.readerOf(object).Read(object); err == nil {
		return stored
	}
	return object
}

// applied returns what the cluster holds after an input was sent to it. Only
// the object's own rules count here, since the others read the inputs in turn.
// Errors are left to the input's own verdict, which meets them too.
func (r *run) applied(ctx context.Context, k key, object *unstructured.Unstructured) *unstructured.Unstructured {
	old, _ := r.oldOf(ctx, k, object)
	request := r.write(object, old)
	request.Until = engine.Validation
	if result, err := r.after.engine.Admit(ctx, request); err == nil && result.Admitted {
		return result.Object
	}
	before, _ := r.before.world.get(ctx, k)
	return before.object()
}

// differs reports whether an input changes what other objects' checks can read.
func (r *run) differs(ctx context.Context, input *entry) bool {
	if !r.knowsCluster() {
		return false
	}
	before, _ := r.before.world.get(ctx, input.key)
	was, is := before.object(), input.object()
	if was == nil || is == nil {
		return was != is
	}
	for name, value := range is.Object {
		if name != "metadata" && name != "status" && !reflect.DeepEqual(value, was.Object[name]) {
			return true
		}
	}
	return !reflect.DeepEqual(is.Object["spec"], was.Object["spec"]) ||
		!maps.Equal(is.GetLabels(), was.GetLabels()) || !maps.Equal(is.GetAnnotations(), was.GetAnnotations())
}

// oldOf returns the version that an input replaces, or nil.
func (r *run) oldOf(ctx context.Context, k key, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if !r.hasEarlier() {
		return nil, nil
	}
	found, err := r.earlier.get(ctx, k)
	if err != nil || r.Cluster == nil || found != nil && r.Base == nil {
		return found.object(), err
	}
	// A kind that is not judged is not worth a request, or the right to make one.
	if _, err := r.after.engine.Schema(object.GroupVersionKind()); err != nil && k.kind != namespaceKind {
		return found.object(), nil //nolint:nilerr // the verdict reports it
	}
	live, err := r.Cluster.read(ctx, k, object.GroupVersionKind().Version)
	if live != nil || found == nil || err != nil {
		return live, err
	}
	// Git has it, so the cluster may too, in a version that it serves.
	found, err = r.Cluster.get(ctx, k)
	return found.object(), err
}

func (r *run) write(object, old *unstructured.Unstructured) engine.Request {
	request := engine.Request{Operation: engine.Update, Object: object, OldObject: old}
	switch {
	case old == nil:
		request.Operation = engine.Create
	case r.Status:
		request.Operation = engine.UpdateStatus
	}
	return request
}
