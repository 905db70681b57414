package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/certs"
)

// ownSecret is what a user brings to certificates.mode=secret.
type ownSecret struct {
	*corev1.Secret
	authority certs.Pair
}

func (s *site) newOwnSecret(t *testing.T) ownSecret {
	t.Helper()
	authority, err := certs.NewAuthority(time.Now(), time.Hour)
	require.NoError(t, err)
	secret := ownSecret{&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "mine-"}}, authority}
	secret.issue(t)
	require.NoError(t, s.Client.Create(t.Context(), secret.Secret))
	return secret
}

func (o ownSecret) issue(t *testing.T) {
	t.Helper()
	pair, err := o.authority.Issue(name+"."+namespace+".svc", time.Now(), time.Hour)
	require.NoError(t, err)
	o.Data = map[string][]byte{corev1.TLSCertKey: pair.Certificate, corev1.TLSPrivateKeyKey: pair.Key}
}

// values returns Helm's flags to serve this Secret, and to trust further authorities beside its own.
func (o ownSecret) values(t *testing.T, further ...byte) []string {
	t.Helper()
	bundle := filepath.Join(t.TempDir(), "ca.crt")
	require.NoError(t, os.WriteFile(bundle, slices.Concat(o.authority.Certificate, further), 0o600))
	return []string{"--set", "certificates.mode=secret,certificates.secret.name=" + o.Name, "--set-file", "certificates.secret.caBundle=" + bundle}
}
