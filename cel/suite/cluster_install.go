package suite

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const servingPatience = time.Minute

// Install creates the CRDs, policies and bindings that the cluster lacks, for
// Close to delete again. It names those that it found there and left as they are.
func (c *Cluster) Install(ctx context.Context, definitions []*unstructured.Unstructured) (found []string, err error) {
	c.busy.Lock()
	defer c.busy.Unlock()
	for _, definition := range definitions {
		switch err := c.scaffold(ctx, definition); {
		case apierrors.IsAlreadyExists(err):
			found = append(found, identify(definition).String())
		case err != nil:
			return nil, fmt.Errorf("install %s: %w", identify(definition), err)
		}
	}
	for _, definition := range definitions {
		if identify(definition).kind != crdKind {
			continue
		}
		var kind schema.GroupKind
		kind.Group, _, _ = unstructured.NestedString(definition.Object, "spec", "group")
		kind.Kind, _, _ = unstructured.NestedString(definition.Object, "spec", "names", "kind")
		poll(ctx, servingPatience, func() bool {
			_, err = c.mapper.RESTMapping(kind)
			return err == nil
		})
		if err != nil {
			return nil, fmt.Errorf("wait for %s: %w", identify(definition), err)
		}
	}
	return found, nil
}

// scaffold creates an object that lasts until the cluster is closed.
func (c *Cluster) scaffold(ctx context.Context, object *unstructured.Unstructured) error {
	at, err := c.locate(object)
	if err != nil {
		return err
	}
	// What kubectl get printed has one, and a create must not.
	object = object.DeepCopy()
	object.SetResourceVersion("")
	outcome, err := request(ctx, at.in(c.admin), Write{Verb: Create, Object: object})
	if err == nil {
		c.scaffolding = append(c.scaffolding, &createdObject{id: identify(object), uid: outcome.Stored.GetUID(), resource: at.in(c.admin)})
	}
	return err
}
