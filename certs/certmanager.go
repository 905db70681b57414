package certs

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"

	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	cmmeta "github.com/cert-manager/cert-manager/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// CertManager reads the files that hold the Secret of a cert-manager Certificate.
// While they cannot be read, its error says what that Certificate is waiting for.
// The reader's scheme must know cert-manager's types.
func CertManager(dir string, reader client.Reader, certificate client.ObjectKey) Source {
	files := Files(dir)
	return func(ctx context.Context) (*tls.Certificate, error) {
		pair, err := files(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", diagnose(ctx, reader, certificate), err)
		}
		return pair, nil
	}
}

func diagnose(ctx context.Context, reader client.Reader, key client.ObjectKey) string {
	var certificate certmanagerv1.Certificate
	if err := reader.Get(ctx, key, &certificate); err != nil {
		return fmt.Sprintf("cannot read Certificate %s (%v)", key, err)
	}
	conditions := certificate.Status.Conditions
	if len(conditions) == 0 {
		return fmt.Sprintf("Certificate %s has no status: check that cert-manager is running", key)
	}
	if slices.ContainsFunc(conditions, func(c certmanagerv1.CertificateCondition) bool {
		return c.Type == certmanagerv1.CertificateConditionReady && c.Status == cmmeta.ConditionTrue
	}) {
		return fmt.Sprintf("Certificate %s is ready, and the kubelet has yet to mount Secret %s", key, certificate.Spec.SecretName)
	}

	var causes []string
	for _, c := range conditions {
		if !slices.Contains(causes, c.Message) {
			causes = append(causes, c.Message)
		}
	}
	if cause := issuerProblem(ctx, reader, &certificate); cause != "" {
		causes = append(causes, cause)
	}
	return fmt.Sprintf("Certificate %s is not ready (%s)", key, strings.Join(causes, "; "))
}

// issuerProblem looks only at an Issuer of cert-manager's own: any other kind is out of our role's reach.
func issuerProblem(ctx context.Context, reader client.Reader, certificate *certmanagerv1.Certificate) string {
	ref := certificate.Spec.IssuerRef
	if (ref.Kind != "" && ref.Kind != certmanagerv1.IssuerKind) || (ref.Group != "" && ref.Group != certmanagerv1.SchemeGroupVersion.Group) {
		return fmt.Sprintf("look at %s %s", ref.Kind, ref.Name)
	}
	var issuer certmanagerv1.Issuer
	if err := reader.Get(ctx, client.ObjectKey{Namespace: certificate.Namespace, Name: ref.Name}, &issuer); err != nil {
		return err.Error()
	}
	for _, c := range issuer.Status.Conditions {
		if c.Type == certmanagerv1.IssuerConditionReady && c.Status != cmmeta.ConditionTrue {
			return fmt.Sprintf("Issuer %s is not ready: %s", ref.Name, c.Message)
		}
	}
	return ""
}
