package certs

import (
	"context"
	"crypto/tls"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
)

const host = "fleetgate.system.svc"

func newChain(t *testing.T, now time.Time) chain {
	t.Helper()
	issued, err := chain{}.renew(host, now)
	require.NoError(t, err)
	return issued
}

func parse(t *testing.T, pair Pair) *tls.Certificate {
	t.Helper()
	parsed, err := pair.Parse()
	require.NoError(t, err)
	return parsed
}

// mount replaces the files in dir as the kubelet does, by renaming a symlink.
func mount(t *testing.T, dir string, pair Pair) {
	t.Helper()
	data := t.TempDir()
	for name, content := range map[string][]byte{"tls.crt": pair.Certificate, "tls.key": pair.Key} {
		require.NoError(t, os.WriteFile(filepath.Join(data, name), content, 0o600))
		if err := os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)); !os.IsExist(err) {
			require.NoError(t, err)
		}
	}
	require.NoError(t, os.Symlink(data, filepath.Join(dir, "..data_tmp")))
	require.NoError(t, os.Rename(filepath.Join(dir, "..data_tmp"), filepath.Join(dir, "..data")))
}

func assertServes(t *testing.T, keeper *Keeper, want Pair) {
	t.Helper()
	served, err := keeper.GetCertificate(nil)
	require.NoError(t, err)
	assert.Equal(t, parse(t, want).Leaf.SerialNumber, served.Leaf.SerialNumber)
	assert.InDelta(t, served.Leaf.NotAfter.Unix(), testutil.ToFloat64(keeper.ExpiryMetric()), 0)
}

func TestKeeperFollowsMountedFilesAndOutlastsABrokenPair(t *testing.T) {
	dir := t.TempDir()
	keeper := &Keeper{Source: Files(dir)}
	first, second := newChain(t, time.Now()).serving, newChain(t, time.Now()).serving

	keeper.refresh(t.Context())
	require.ErrorContains(t, keeper.Ready(), "tls.crt: no such file")

	mount(t, dir, first)
	keeper.refresh(t.Context())
	assertServes(t, keeper, first)

	mount(t, dir, Pair{Certificate: second.Certificate, Key: first.Key})
	keeper.refresh(t.Context())
	assertServes(t, keeper, first)
	require.NoError(t, keeper.Ready())

	mount(t, dir, second)
	keeper.refresh(t.Context())
	assertServes(t, keeper, second)
}

func TestKeeperSwitchesOnlyOnceTrustHasSettled(t *testing.T) {
	first, second := newChain(t, time.Now()).serving, newChain(t, time.Now()).serving
	offered, distrust := first, error(nil)
	keeper := &Keeper{
		Source: func(context.Context) (*tls.Certificate, error) { return offered.Parse() },
		Trust:  func(context.Context, *tls.Certificate) error { return distrust },
	}
	keeper.refresh(t.Context())
	keeper.refresh(t.Context())
	assertServes(t, keeper, first)

	offered, distrust = second, errors.New("unknown authority")
	keeper.refresh(t.Context())
	keeper.refresh(t.Context())
	assertServes(t, keeper, first)

	distrust = nil
	keeper.refresh(t.Context())
	assertServes(t, keeper, first)
	keeper.refresh(t.Context())
	assertServes(t, keeper, second)

	distrust = errors.New("no caBundle")
	keeper.refresh(t.Context())
	assertServes(t, keeper, second)
	assert.Equal(t, distrust, keeper.problem, "the loss of trust is logged")
}

func TestKeeperIsNotReadyWithAnExpiredCertificate(t *testing.T) {
	expired := newChain(t, time.Now().Add(-servingLifetime-time.Hour)).serving
	keeper := &Keeper{Source: func(context.Context) (*tls.Certificate, error) { return expired.Parse() }}
	keeper.refresh(t.Context())
	assert.ErrorContains(t, keeper.Ready(), "expired at")
}

func TestVerifyJudgesAsTheAPIServerWould(t *testing.T) {
	ours, other := newChain(t, time.Now()), newChain(t, time.Now())
	check := func(service string, bundle []byte) error {
		return verify(parse(t, ours.serving), admissionregistrationv1.WebhookClientConfig{
			Service:  &admissionregistrationv1.ServiceReference{Name: service, Namespace: "system"},
			CABundle: bundle,
		})
	}
	require.NoError(t, check("fleetgate", append(other.authority.Certificate, ours.authority.Certificate...)))
	require.ErrorContains(t, check("fleetgate", nil), "no caBundle")
	require.ErrorContains(t, check("fleetgate", other.authority.Certificate), "unknown authority")
	require.ErrorContains(t, check("renamed", ours.authority.Certificate), "not renamed.system.svc")
}

func TestRenewReplacesOnlyWhatIsDue(t *testing.T) {
	const day = 24 * time.Hour
	issued := time.Now()
	valid, other := newChain(t, issued), newChain(t, issued)
	for name, tc := range map[string]struct {
		stored                   chain
		host                     string
		age                      time.Duration
		newAuthority, newServing bool
	}{
		"fresh":                   {stored: valid, host: host, age: 59 * day},
		"serving in last third":   {stored: valid, host: host, age: 61 * day, newServing: true},
		"another host":            {stored: valid, host: "renamed.system.svc", newServing: true},
		"signed by another":       {stored: chain{valid.authority, other.serving}, host: host, newServing: true},
		"serving lost":            {stored: chain{authority: valid.authority}, host: host, newServing: true},
		"authority lost":          {stored: chain{serving: valid.serving}, host: host, newAuthority: true, newServing: true},
		"authority is a leaf":     {stored: chain{other.serving, valid.serving}, host: host, newAuthority: true, newServing: true},
		"authority in last third": {stored: valid, host: host, age: 7 * 365 * day, newAuthority: true, newServing: true},
	} {
		t.Run(name, func(t *testing.T) {
			renewed, err := tc.stored.renew(tc.host, issued.Add(tc.age))
			require.NoError(t, err)
			assert.Equal(t, tc.newAuthority, !assert.ObjectsAreEqual(tc.stored.authority, renewed.authority), "new authority")
			assert.Equal(t, tc.newServing, !assert.ObjectsAreEqual(tc.stored.serving, renewed.serving), "new serving certificate")
			assert.NoError(t, parse(t, renewed.serving).Leaf.CheckSignatureFrom(parse(t, renewed.authority).Leaf))
		})
	}
}
