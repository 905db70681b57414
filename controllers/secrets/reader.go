package secrets

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// MissingError says that a Secret, or a key in it, does not exist.
type MissingError struct {
	Secret types.NamespacedName
	// Key is empty if the Secret itself is missing.
	Key string
}

func (e *MissingError) Error() string {
	if e.Key == "" {
		return fmt.Sprintf("Secret %s does not exist", e.Secret)
	}
	return fmt.Sprintf("Secret %s has no key %q", e.Secret, e.Key)
}

// Reader reads Secrets for one object, which is reconciled again when any of
// them is created, changed or deleted.
type Reader struct {
	tracker *Tracker
	request reconcile.Request
}

// Watch asks to be woken by a Secret without reading it, as for one that the reconciler writes.
func (r Reader) Watch(namespace, name string) {
	r.tracker.track(r.request, types.NamespacedName{Namespace: namespace, Name: name})
}

// Get returns a Secret that has all of keys, or a *MissingError.
func (r Reader) Get(ctx context.Context, namespace, name string, keys ...string) (*corev1.Secret, error) {
	id := types.NamespacedName{Namespace: namespace, Name: name}
	if len(content.IsDNS1123Subdomain(name)) > 0 || len(content.IsDNS1123Label(namespace)) > 0 {
		return nil, &MissingError{Secret: id}
	}
	// Watching first leaves no moment in which a change goes unnoticed.
	r.Watch(namespace, name)

	secret := &corev1.Secret{}
	if err := r.tracker.live.Get(ctx, id, secret); apierrors.IsNotFound(err) {
		return nil, &MissingError{Secret: id}
	} else if err != nil {
		return nil, fmt.Errorf("read Secret %s: %w", id, err)
	}
	for _, key := range keys {
		if _, ok := secret.Data[key]; !ok {
			return nil, &MissingError{Secret: id, Key: key}
		}
	}
	return secret, nil
}

// Password returns the value of a key in a Secret that the reconciler writes,
// or a new random password if there is none. Deleting the Secret rotates it.
func (r Reader) Password(ctx context.Context, namespace, name, key string) ([]byte, error) {
	secret, err := r.Get(ctx, namespace, name)
	if _, missing := errors.AsType[*MissingError](err); err != nil && !missing {
		return nil, err
	}
	if secret != nil && len(secret.Data[key]) > 0 {
		return secret.Data[key], nil
	}
	return []byte(rand.Text()), nil
}
