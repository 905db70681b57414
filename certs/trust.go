package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// TrustedBy accepts a certificate that every webhook of the named ValidatingWebhookConfiguration
// can verify. Without that configuration nobody calls us, and any certificate will do.
func TrustedBy(reader client.Reader, configuration string) Trust {
	return func(ctx context.Context, pair *tls.Certificate) error {
		var config admissionregistrationv1.ValidatingWebhookConfiguration
		if err := reader.Get(ctx, client.ObjectKey{Name: configuration}, &config); err != nil {
			return client.IgnoreNotFound(err)
		}
		for _, webhook := range config.Webhooks {
			if err := verify(pair, webhook.ClientConfig); err != nil {
				return fmt.Errorf("webhook %s of ValidatingWebhookConfiguration %s would reject the certificate: %w", webhook.Name, configuration, err)
			}
		}
		return nil
	}
}

func verify(pair *tls.Certificate, caller admissionregistrationv1.WebhookClientConfig) error {
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool()}
	if !options.Roots.AppendCertsFromPEM(caller.CABundle) {
		return errors.New("it has no caBundle yet")
	}
	if caller.Service != nil {
		options.DNSName = caller.Service.Name + "." + caller.Service.Namespace + ".svc"
	}
	for _, der := range pair.Certificate[1:] {
		intermediate, err := x509.ParseCertificate(der)
		if err != nil {
			return err
		}
		options.Intermediates.AddCert(intermediate)
	}
	_, err := pair.Leaf.Verify(options)
	return err
}

// inject makes each webhook trust the authority, and only it unless keepOthers is set.
func inject(ctx context.Context, c client.Client, configuration string, authority []byte, keepOthers bool) error {
	var config admissionregistrationv1.ValidatingWebhookConfiguration
	if err := c.Get(ctx, client.ObjectKey{Name: configuration}, &config); err != nil {
		return client.IgnoreNotFound(err)
	}
	patch := client.StrategicMergeFrom(config.DeepCopy(), client.MergeFromWithOptimisticLock{})
	changed := false
	for i := range config.Webhooks {
		bundle := &config.Webhooks[i].ClientConfig.CABundle
		switch {
		case bytes.Equal(*bundle, authority), keepOthers && bytes.Contains(*bundle, authority):
			continue
		case keepOthers:
			*bundle = slices.Concat(authority, *bundle)
		default:
			*bundle = authority
		}
		changed = true
	}
	if !changed {
		return nil
	}
	return c.Patch(ctx, &config, patch)
}
