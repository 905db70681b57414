package suite

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
)

// Deleting a namespace takes seconds, and never ends without a controller
// manager. So the runner marks its own with this annotation and reuses them.
const runnerAnnotation = "fleetgate.io/test-runner"

type namespaceState struct {
	ours bool
	// holds is what the namespace was last set to; nil once a case changed it.
	holds *unstructured.Unstructured
	// inUse is set while the namespace exists as far as the current case knows.
	inUse bool
}

func bareNamespace(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name},
	}}
}

func marked(namespace *unstructured.Unstructured) *unstructured.Unstructured {
	namespace = namespace.DeepCopy()
	merge(namespace.Object, map[string]any{"metadata": map[string]any{"annotations": map[string]any{runnerAnnotation: "true"}}})
	return namespace
}

func (c *Cluster) ownsNamespace(stored *unstructured.Unstructured) bool {
	state := c.namespaces[stored.GetName()]
	return state != nil && state.ours || stored.GetAnnotations()[runnerAnnotation] == "true"
}

// isSpareNamespace reports whether an object is a namespace left by an earlier case.
func (c *Cluster) isSpareNamespace(stored *unstructured.Unstructured) bool {
	state := c.namespaces[stored.GetName()]
	return identify(stored).kind == namespaceKind && c.ownsNamespace(stored) && (state == nil || !state.inUse)
}

func (c *Cluster) namespaceClient() dynamic.ResourceInterface {
	return c.admin.Resource(corev1.SchemeGroupVersion.WithResource("namespaces"))
}

// useNamespace makes sure that the namespace of a write exists.
func (c *Cluster) useNamespace(ctx context.Context, name string) error {
	if state := c.namespaces[name]; name == "" || state != nil && state.inUse {
		return nil
	}
	_, err := c.ensureNamespace(ctx, bareNamespace(name))
	return err
}

// restoreNamespaces takes the labels off our namespaces, except the given ones.
func (c *Cluster) restoreNamespaces(ctx context.Context, given []*unstructured.Unstructured) error {
	var errs []error
	for name, state := range c.namespaces {
		bare := bareNamespace(name)
		if state.ours && !slices.ContainsFunc(given, func(o *unstructured.Unstructured) bool { return identify(o) == identify(bare) }) {
			_, err := c.ensureNamespace(ctx, bare)
			errs = append(errs, err)
		}
		c.namespaces[name].inUse = false
	}
	return errors.Join(errs...)
}

// ensureNamespace returns the stored namespace, or nil if it had nothing to do.
func (c *Cluster) ensureNamespace(ctx context.Context, want *unstructured.Unstructured) (stored *unstructured.Unstructured, err error) {
	name := want.GetName()
	if state := c.namespaces[name]; state != nil && reflect.DeepEqual(state.holds, want) {
		state.inUse = true
		return nil, nil
	}
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored, err = c.writeNamespace(ctx, want)
		return err
	}); err != nil {
		return nil, fmt.Errorf("namespace %s: %w", name, err)
	}
	c.namespaces[name] = &namespaceState{ours: c.ownsNamespace(stored), holds: want, inUse: true}
	return stored, nil
}

func (c *Cluster) writeNamespace(ctx context.Context, want *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	client := c.namespaceClient()
	stored, err := client.Get(ctx, want.GetName(), metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return client.Create(ctx, marked(want), metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	case err != nil:
		return nil, err
	case !c.ownsNamespace(stored):
		if len(lacks("", stored.Object["metadata"], want.Object["metadata"])) > 0 {
			return nil, errNotOurs
		}
		return stored, nil
	case stored.GetDeletionTimestamp() != nil:
		// A case deleted it. Finish that, and start again.
		stored.SetFinalizers(nil)
		unstructured.RemoveNestedField(stored.Object, "spec", "finalizers")
		if _, err := client.Update(ctx, stored, metav1.UpdateOptions{}, "finalize"); err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
		return client.Create(ctx, marked(want), metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	}
	stored.SetLabels(want.GetLabels())
	stored.SetAnnotations(marked(want).GetAnnotations())
	stored.SetFinalizers(want.GetFinalizers())
	return client.Update(ctx, stored, metav1.UpdateOptions{})
}

// createNamespace makes a case's own create. Admission comes before storage,
// so AlreadyExists for a spare namespace means that the write was admitted.
func (c *Cluster) createNamespace(ctx context.Context, client dynamic.ResourceInterface, write Write) (Outcome, error) {
	want := write.Object
	write.Object = marked(want)
	outcome, err := request(ctx, client, write)
	if err == nil && !write.DryRun {
		c.namespaces[outcome.Stored.GetName()] = &namespaceState{ours: true, inUse: true}
	}
	if !apierrors.IsAlreadyExists(err) {
		return withRefusal(outcome, err)
	}

	stored, getErr := c.namespaceClient().Get(ctx, want.GetName(), metav1.GetOptions{})
	switch {
	case getErr != nil:
		return Outcome{}, getErr
	case !c.ownsNamespace(stored):
		return Outcome{}, fmt.Errorf("%s %w", identify(want), errNotOurs)
	case !c.isSpareNamespace(stored):
		return withRefusal(outcome, err)
	case write.DryRun:
		outcome.Stored = write.Object
		return outcome, nil
	}
	c.namespaces[want.GetName()] = &namespaceState{ours: true}
	outcome.Stored, err = c.ensureNamespace(ctx, want)
	return outcome, err
}
