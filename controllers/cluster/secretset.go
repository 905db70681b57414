package cluster

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/secrets"
)

// secretSet reads each Secret once per reconciliation, so that all workloads see one state of it.
type secretSet struct {
	reader secrets.Reader
	// A nil entry is a Secret that does not exist.
	known map[client.ObjectKey]*corev1.Secret
}

func newSecretSet(reader secrets.Reader) secretSet {
	return secretSet{reader: reader, known: map[client.ObjectKey]*corev1.Secret{}}
}

// find returns nil for a Secret that does not exist.
func (s secretSet) find(ctx context.Context, namespace, name string) (*corev1.Secret, error) {
	id := client.ObjectKey{Namespace: namespace, Name: name}
	if secret, read := s.known[id]; read {
		return secret, nil
	}
	secret, err := s.reader.Get(ctx, namespace, name)
	if _, missing := errors.AsType[*secrets.MissingError](err); err != nil && !missing {
		return nil, err
	}
	s.known[id] = secret
	return secret, nil
}

// remember records a Secret that was just written.
func (s secretSet) remember(secret *corev1.Secret) {
	s.known[client.ObjectKeyFromObject(secret)] = secret
}

// render checks every key that the cluster needs, and returns the Secrets that it owns.
func (s secretSet) render(ctx context.Context, in inputs) ([]*corev1.Secret, error) {
	var rendered []*corev1.Secret
	for _, needed := range in.neededKeys() {
		source, err := s.find(ctx, needed.Namespace, needed.Name)
		if err != nil {
			return nil, err
		}
		if source == nil {
			return nil, &secrets.MissingError{Secret: client.ObjectKey{Namespace: needed.Namespace, Name: needed.Name}}
		}
		value, found := source.Data[needed.Key]
		if !found {
			return nil, &secrets.MissingError{Secret: client.ObjectKeyFromObject(source), Key: needed.Key}
		}
		if needed.mirror != "" {
			mirror := in.secret(needed.mirror, map[string][]byte{needed.Key: value})
			s.reader.Watch(mirror.Namespace, mirror.Name)
			rendered = append(rendered, mirror)
		}
	}
	if in.OIDC != nil {
		return rendered, nil
	}
	password, err := s.reader.Password(ctx, in.namespace, in.adminRef(passwordKey).Name, passwordKey)
	if err != nil {
		return nil, err
	}
	return append(rendered, in.secret(adminSecret, in.adminData(password))), nil
}
