package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fleetgate/fleetgate/cel/schema"
)

var metadataPath = field.NewPath("metadata")

// validate runs the checks that belong to the kind itself.
func (w *write) validate(ctx context.Context) []Cause {
	if w.Operation == Delete {
		return nil
	}
	w.prepare()
	if w.kind.GroupVersionKind == crdKind {
		return causesOf(w.validateCRD(ctx))
	}
	if w.kind.schema == nil {
		return w.validateBuiltIn()
	}

	change := schema.Write{Value: w.object.Object, Status: w.Operation == UpdateStatus, Found: w.scaleErrors()}
	if w.old == nil {
		change.Found = append(change.Found, validation.ValidateObjectMetaAccessor(w.meta, w.kind.namespaced, validation.NameIsDNSSubdomain, metadataPath)...)
	} else {
		change.Old = w.old.Object
		change.Found = append(change.Found, validation.ValidateObjectMetaAccessorUpdate(w.meta, w.oldMeta, metadataPath)...)
	}
	change.Found = olderOwnerErrors(change.Found)
	if w.Observe != nil {
		change.Observe = w.observeRule
	}
	errs := w.kind.schema.ValidateWrite(ctx, change)
	// Ratcheted rules warn in map order.
	slices.Sort(w.result.Warnings)

	if w.old != nil {
		// On an update these come from the generic store, so they keep no rule from running.
		for _, err := range olderOwnerErrors(validation.ValidateObjectMetaAccessor(w.meta, w.kind.namespaced, anyName, metadataPath)) {
			if !slices.ContainsFunc(errs, func(found *field.Error) bool { return found.Error() == err.Error() }) {
				errs = append(errs, err)
			}
		}
	}
	if len(errs) == 0 {
		w.warnOfFinalizers()
	}
	return causesOf(errs)
}

// validateBuiltIn checks what holds for every stored kind, and what the engine itself relies on.
func (w *write) validateBuiltIn() []Cause {
	if err := CheckPolicy(w.object); err != nil {
		return []Cause{{Field: "spec", Message: err.Error()}}
	}
	name := validation.ValidateNameFunc(anyName)
	switch {
	case strings.HasSuffix(w.kind.Kind, "Review"):
		return nil
	case w.kind.GroupVersionKind == namespaceKind:
		name = validation.ValidateNamespaceName
	}
	return causesOf(olderOwnerErrors(validation.ValidateObjectMetaAccessor(w.meta, w.kind.namespaced, name, metadataPath)))
}

func anyName(string, bool) []string { return nil }

func (w *write) warnOfFinalizers() {
	for _, name := range slices.Sorted(slices.Values(w.meta.Finalizers)) {
		standard := name == "kubernetes" || name == metav1.FinalizerOrphanDependents || name == metav1.FinalizerDeleteDependents
		if standard || strings.Contains(name, "/") || w.oldMeta != nil && slices.Contains(w.oldMeta.Finalizers, name) {
			continue
		}
		advice := "prefer a domain-qualified finalizer name"
		if strings.Contains(name, ".") {
			advice += " including a path (/)"
		}
		w.AddWarning("", fmt.Sprintf("metadata.finalizers: %q: %s to avoid accidental conflicts with other finalizer writers", name, advice))
	}
}

// scaleErrors checks the fields that the scale subresource exposes.
func (w *write) scaleErrors() field.ErrorList {
	scale := w.kind.subresources.Scale
	if scale == nil {
		return nil
	}
	steps := func(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }
	counts := []string{scale.StatusReplicasPath}
	if w.Operation != UpdateStatus {
		counts = append(counts, scale.SpecReplicasPath)
	}

	var errs field.ErrorList
	for _, path := range counts {
		switch replicas, _, err := unstructured.NestedInt64(w.object.Object, steps(path)...); {
		case err != nil:
			errs = append(errs, field.Invalid(field.NewPath(path), replicas, err.Error()))
		case replicas < 0:
			errs = append(errs, field.Invalid(field.NewPath(path), replicas, "should be a non-negative integer"))
		case replicas > math.MaxInt32:
			errs = append(errs, field.Invalid(field.NewPath(path), replicas, fmt.Sprintf("should be less than or equal to %v", math.MaxInt32)))
		}
	}
	if path := scale.LabelSelectorPath; path != nil {
		if selector, _, err := unstructured.NestedString(w.object.Object, steps(*path)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(*path), selector, err.Error()))
		}
	}
	return errs
}
