package gather

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/crds"
	"github.com/fleetgate/fleetgate/internal/policy/reference"
)

var kinds = sync.OnceValues(func() (*runtime.Scheme, error) {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(corev1.SchemeGroupVersion, &corev1.Secret{})
	return scheme, crds.AddToScheme(scheme)
})

// Missing returns the references that lead nowhere. It says nothing about a
// Secret that the reader may not read, or a kind that the cluster lacks.
func Missing(ctx context.Context, reader client.Reader, references []reference.Reference) ([]reference.Missing, error) {
	scheme, err := kinds()
	if err != nil {
		return nil, err
	}
	var missing []reference.Missing
	for _, r := range references {
		object, err := scheme.New(r.GroupVersionKind)
		if err != nil {
			return nil, err
		}
		found, err := read(ctx, reader, client.ObjectKey{Namespace: r.Namespace, Name: r.Name}, object.(client.Object))
		secret, isSecret := object.(*corev1.Secret)
		switch {
		case isSecret && apierrors.IsForbidden(err), meta.IsNoMatchError(err):
		case err != nil:
			return nil, err
		case !found:
			missing = append(missing, reference.Missing{Reference: r})
		case isSecret:
			if i := slices.IndexFunc(r.Keys, func(key string) bool { return !hasKey(secret, key) }); i >= 0 {
				missing = append(missing, reference.Missing{Reference: r, Key: r.Keys[i]})
			}
		}
	}
	return missing, nil
}

// hasKey looks at stringData too, which a Secret in a file still has.
func hasKey(secret *corev1.Secret, key string) bool {
	_, stored := secret.Data[key]
	_, written := secret.StringData[key]
	return stored || written
}
