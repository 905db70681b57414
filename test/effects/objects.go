package effects

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/internal/manifest"
)

// Objects is one scenario. It is a client.Reader for objects that are read by name.
type Objects []*unstructured.Unstructured

// Load reads a scenario from a file.
func Load(t *testing.T, file string) Objects {
	t.Helper()
	objects, err := manifest.Load([]string{file}, nil)
	require.NoError(t, err)
	return objects
}

// Get decodes the object whose kind is the name of obj's Go type.
func (o Objects) Get(_ context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	kind := reflect.TypeOf(obj).Elem().Name()
	for _, stored := range o {
		if stored.GetKind() == kind && client.ObjectKeyFromObject(stored) == key {
			return runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, obj)
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{Resource: kind}, key.Name)
}

// List fails: what is rendered must not depend on objects that nothing names.
func (Objects) List(context.Context, client.ObjectList, ...client.ListOption) error {
	return errors.ErrUnsupported
}

// Client returns the objects for code that holds a whole client and only reads with it. A write panics.
func (o Objects) Client() client.Client {
	type unusable struct{ client.Client }
	return struct {
		Objects
		unusable
	}{Objects: o}
}
