package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/fleetgate/fleetgate/cel/engine"
	celschema "github.com/fleetgate/fleetgate/cel/schema"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/report"
	"github.com/fleetgate/fleetgate/webhooks"
)

// Audit judges each stored object of our kinds, and of options.CRDs, as if it
// were created today with enforcement on. A namespace limits it to the objects there.
func Audit(ctx context.Context, cluster *Cluster, options Options, namespace string, write func(report.Result) error) error {
	// A misspelt namespace would pass as one with nothing to refuse. Who may not read it can still audit it.
	if found, err := cluster.get(ctx, key{kind: namespaceKind, name: namespace}); namespace != "" && found == nil && err == nil {
		return fmt.Errorf("the cluster has no namespace %q", namespace)
	}
	options.Enforcement = webhooks.Deny
	config, err := newConfig(options)
	if err != nil {
		return err
	}
	kinds := slices.Collect(maps.Keys(config.LazyCRDs))
	for _, crd := range config.CRDs {
		kinds = append(kinds, kindOf(crd))
	}
	kinds = slices.DeleteFunc(kinds, func(kind schema.GroupKind) bool {
		resource, served := cluster.resources[kind]
		return !served || namespace != "" && !resource.Namespaced
	})
	if len(kinds) == 0 {
		return errors.New("the cluster serves none of the kinds to audit")
	}
	slices.SortFunc(kinds, func(a, b schema.GroupKind) int { return cmp.Compare(a.Group+"/"+a.Kind, b.Group+"/"+b.Kind) })

	today := stage{world: &world{layers: []layer{enforcing{cluster}}}}
	if today.engine, err = engine.New(config); err != nil {
		return err
	}
	return inOrder(ctx, liveWorkers, today.audits(ctx, cluster, slices.Compact(kinds), namespace), write)
}

func (s stage) audits(ctx context.Context, cluster *Cluster, kinds []schema.GroupKind, namespace string) iter.Seq2[job[report.Result], error] {
	return func(yield func(job[report.Result], error) bool) {
		for _, kind := range kinds {
			for page, err := range cluster.pages(ctx, kind, namespace) {
				if err != nil {
					yield(nil, err)
					return
				}
				for i := range page {
					if !yield(func() (report.Result, error) { return s.audit(ctx, &page[i]) }, nil) {
						return
					}
				}
			}
		}
	}
}

func (s stage) audit(ctx context.Context, object *unstructured.Unstructured) (report.Result, error) {
	f, k := newFinding(manifest.Document{Object: object}), keyOf(object)
	// Another operator's CRD may have stored fields that ours lacks.
	if read, err := s.engine.Read(object); err == nil {
		object = read
	}
	result, _, err := s.admit(ctx, k, engine.Request{Operation: engine.Create, Object: object})
	if err != nil {
		return f.Result, fmt.Errorf("%s: %w", k, err)
	}
	f.take("", result)
	if compiled, err := s.engine.Schema(object.GroupVersionKind()); err == nil && result.Stage != engine.Validation && object.Object["status"] != nil {
		for _, err := range statusErrors(ctx, compiled, object) {
			f.add(report.Error, string(engine.Validation), strings.TrimPrefix(err.Field, "<nil>"), err.ErrorBody())
		}
	}
	return f.Result, nil
}

// statusErrors runs the schema with the status in place, which a create drops.
// Rules that tell a create from an update would take it for a first status.
func statusErrors(ctx context.Context, compiled *celschema.Schema, object *unstructured.Unstructured) field.ErrorList {
	var transitions field.ErrorList
	errs := compiled.ValidateWrite(ctx, celschema.Write{Value: object.Object, Observe: func(rule celschema.Rule, errs field.ErrorList) {
		if ptr.Deref(rule.OptionalOldSelf, false) {
			transitions = append(transitions, errs...)
		}
	}})
	return slices.DeleteFunc(errs, func(err *field.Error) bool { return slices.Contains(transitions, err) })
}

// enforcing hides the label that turns a namespace's denials into warnings.
type enforcing struct{ layer }

func (l enforcing) get(ctx context.Context, k key) (*entry, error) {
	found, err := l.layer.get(ctx, k)
	if k.kind != namespaceKind || found.object() == nil || found.object().GetLabels()[webhooks.LabelEnforcement] == "" {
		return found, err
	}
	return &entry{key: k, stored: sync.OnceValue(func() *unstructured.Unstructured {
		namespace := found.object().DeepCopy()
		unstructured.RemoveNestedField(namespace.Object, "metadata", "labels", webhooks.LabelEnforcement)
		return namespace
	})}, nil
}
