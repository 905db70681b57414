package e2e

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/test/testcluster"
)

// step runs a subtest that the later ones build on.
func step(t *testing.T, name string, test func(*testing.T)) {
	t.Helper()
	if !t.Run(name, test) {
		t.FailNow()
	}
}

func TestWithCertManager(t *testing.T) {
	t.Parallel()
	s := newSite(t, helm4)

	step(t, "without cert-manager the install names the other modes", func(t *testing.T) {
		err := s.release(chart)
		require.ErrorContains(t, err, "certificates.mode=self-managed")
		require.ErrorContains(t, err, "certificates.mode=secret")
	})

	step(t, "a pod says what its certificate waits for", func(t *testing.T) {
		installCertManagerCRDs(t, s.Cluster)
		require.NoError(t, s.release(chart, "--set", "metrics.readers[0].kind=ServiceAccount,metrics.readers[0].name=default,metrics.readers[0].namespace="+namespace))
		s.startPods(t)
		p := s.livePods()[0]
		testcluster.Eventually(t, func(c *assert.CollectT) {
			assert.Contains(c, p.log(), "has no status: check that cert-manager is running")
			assert.True(c, p.passes(t.Context(), p.container.LivenessProbe))
		})
		assert.False(t, p.passes(t.Context(), p.container.ReadinessProbe))
	})

	runCertManager(t, s.Cluster)
	s.awaitReady(t)
	s.awaitBuiltins(t)
	step(t, "conformance", s.assertConforms)
	s.applyPlatform(t)

	step(t, "a claim's whole life", s.liveAClaim)
	step(t, "metrics are for their readers only", s.assertMetrics)
	step(t, "a leaf renewal fails no call", func(t *testing.T) {
		s.assertRotates(t, false, func() { s.renew(t, name) })
	})
	step(t, "a CA rotation fails no call", func(t *testing.T) {
		s.assertRotates(t, true, func() {
			authority := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "fleetgate-ca"}}
			require.NoError(t, s.Client.Delete(t.Context(), authority))
			s.Await(t, authority, func(c *assert.CollectT) { assert.NotEmpty(c, authority.Data[corev1.TLSCertKey]) })
			s.renew(t, name)
		})
	})
	step(t, "a rolling restart fails no call", func(t *testing.T) {
		s.underLoad(t, func() { s.rollOut(t) })
	})
	step(t, "the other replica takes over from a killed leader", s.assertFailover)
	step(t, "no RBAC denial", s.assertNoRBACDenial)
	step(t, "it recovers from a restart of the API server", s.assertRecovery)

	changeMode := func(t *testing.T, values ...string) {
		require.NoError(t, s.release(chart, values...))
		s.rollOut(t)
	}
	step(t, "going to an own Secret that trusts the old CA fails no call", func(t *testing.T) {
		old, err := s.caBundle(t.Context())
		require.NoError(t, err)
		values := append(s.newOwnSecret(t).values(t, old...), "--force-conflicts")
		s.underLoad(t, func() { changeMode(t, values...) })
	})
	step(t, "after leaving it, calls work once the old pods are gone", func(t *testing.T) {
		changeMode(t, "--set", "certificates.mode=self-managed")
		require.NoError(t, s.handshake(t.Context()))
	})
	step(t, "going from self-managed to cert-manager fails no call", func(t *testing.T) {
		s.underLoad(t, func() { changeMode(t, "--set", "certificates.mode=cert-manager") })
	})
}

func (s *site) assertMetrics(t *testing.T) {
	config, err := s.callerTLS(t.Context())
	require.NoError(t, err)
	scrape := func(p *pod, token string) (int, string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+p.address("metrics")+"/metrics", nil)
		require.NoError(t, err)
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := (&http.Transport{TLSClientConfig: config}).RoundTrip(request)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(body)
	}

	var all string
	for _, p := range s.livePods() {
		status, _ := scrape(p, "")
		assert.Equal(t, http.StatusUnauthorized, status)
		status, _ = scrape(p, s.token(t, name))
		assert.Equal(t, http.StatusForbidden, status)
		status, body := scrape(p, s.token(t, "default"))
		require.Equal(t, http.StatusOK, status)
		assert.Contains(t, body, fmt.Sprintf("fleetgate_certificate_expiry_timestamp_seconds %g\n", float64(p.certificate(t).NotAfter.Unix())))
		all += body
	}
	for _, series := range []string{`fleetgate_admission_\w+\{.*reason="NotAllowed"`, `controller_runtime_webhook_latency_seconds_bucket\{webhook=`, `controller_runtime_reconcile_errors_total\{controller=`} {
		assert.NotEmpty(t, regexp.MustCompile(series).FindString(all), series)
	}
}

func (s *site) assertFailover(t *testing.T) {
	settled := s.claimACluster(t)
	before := s.children(t, settled)
	pods := s.livePods()
	leader := slices.IndexFunc(pods, (*pod).hasLed)
	require.GreaterOrEqual(t, leader, 0)
	require.False(t, pods[1-leader].hasLed())

	interrupted := s.claimACluster(t)
	pods[leader].kill()
	later := s.claimACluster(t)

	s.children(t, later)
	s.children(t, interrupted)
	assert.Equal(t, before, s.children(t, settled))
	assert.True(t, pods[1-leader].hasLed())
	s.startPod(t).awaitReady(t)
}

func (s *site) assertRecovery(t *testing.T) {
	require.NoError(t, s.RestartAPIServer(t.Context()))
	ns := s.tenantNamespace(t)
	// A leader that could not renew its lease in time drains and exits, and the kubelet starts it again.
	restartExited := func() {
		for range 2 - len(s.livePods()) {
			s.startPod(t)
		}
	}
	testcluster.Eventually(t, func(c *assert.CollectT) {
		restartExited()
		err := s.Client.Create(t.Context(), newClaim(t, ns, forbiddenPreset), client.DryRunAll)
		require.True(c, apierrors.IsInvalid(err), "%v", err)
		require.NoError(c, s.Client.Create(t.Context(), newClaim(t, ns, allowedPreset)))
	})
	s.children(t, ns)
}
