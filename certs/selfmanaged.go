package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	authorityLifetime = 10 * 365 * 24 * time.Hour
	servingLifetime   = 90 * 24 * time.Hour
	// overlap is how long earlier authorities stay trusted, for replicas that have yet to switch.
	overlap = 10 * time.Minute

	authorityCertificateKey = "ca.crt"
	authorityPrivateKeyKey  = "ca.key"
)

// SelfManaged issues and renews a CA and a serving certificate for host, keeps them in a
// Secret that all replicas share, and injects the CA into the named ValidatingWebhookConfiguration.
// Every replica does this; the Secret's resource version decides between them.
func SelfManaged(c client.Client, secret client.ObjectKey, configuration, host string) Source {
	lostRace := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	return func(ctx context.Context) (serving *tls.Certificate, err error) {
		err = retry.OnError(retry.DefaultRetry, lostRace, func() error {
			now := time.Now()
			current, err := storeRenewed(ctx, c, secret, host, now)
			if err != nil {
				return fmt.Errorf("keep Secret %s: %w", secret, err)
			}
			if serving, err = current.serving.Parse(); err != nil {
				return err
			}
			switching := now.Before(issuedAt(serving.Leaf).Add(overlap))
			if err := inject(ctx, c, configuration, current.authority.Certificate, switching); err != nil {
				return fmt.Errorf("inject the CA into ValidatingWebhookConfiguration %s: %w", configuration, err)
			}
			return nil
		})
		return serving, err
	}
}

func storeRenewed(ctx context.Context, c client.Client, key client.ObjectKey, host string, now time.Time) (chain, error) {
	secret := &corev1.Secret{Type: corev1.SecretTypeTLS, ObjectMeta: metav1.ObjectMeta{
		Namespace: key.Namespace,
		Name:      key.Name,
		Labels:    map[string]string{"app.kubernetes.io/managed-by": "fleetgate"},
	}}
	if err := c.Get(ctx, key, secret); client.IgnoreNotFound(err) != nil {
		return chain{}, err
	}
	stored := chain{
		authority: Pair{Certificate: secret.Data[authorityCertificateKey], Key: secret.Data[authorityPrivateKeyKey]},
		serving:   Pair{Certificate: secret.Data[corev1.TLSCertKey], Key: secret.Data[corev1.TLSPrivateKeyKey]},
	}
	renewed, err := stored.renew(host, now)
	if err != nil || reflect.DeepEqual(renewed, stored) {
		return renewed, err
	}
	secret.Data = map[string][]byte{
		authorityCertificateKey: renewed.authority.Certificate,
		authorityPrivateKeyKey:  renewed.authority.Key,
		corev1.TLSCertKey:       renewed.serving.Certificate,
		corev1.TLSPrivateKeyKey: renewed.serving.Key,
	}
	if secret.ResourceVersion == "" {
		return renewed, c.Create(ctx, secret)
	}
	return renewed, c.Update(ctx, secret)
}

type chain struct{ authority, serving Pair }

// renew replaces what is missing, broken or in the last third of its life.
func (c chain) renew(host string, now time.Time) (chain, error) {
	authority, err := c.authority.Parse()
	if err != nil || !authority.Leaf.IsCA || due(authority.Leaf, now) {
		if c.authority, err = NewAuthority(now, authorityLifetime); err != nil {
			return chain{}, err
		}
	} else if serving, err := c.serving.Parse(); err == nil && !due(serving.Leaf, now) &&
		serving.Leaf.VerifyHostname(host) == nil && serving.Leaf.CheckSignatureFrom(authority.Leaf) == nil {
		return c, nil
	}
	c.serving, err = c.authority.Issue(host, now, servingLifetime)
	return c, err
}

func due(certificate *x509.Certificate, now time.Time) bool {
	return certificate.NotAfter.Sub(now) < certificate.NotAfter.Sub(issuedAt(certificate))/3
}

func issuedAt(certificate *x509.Certificate) time.Time { return certificate.NotBefore.Add(clockSkew) }
