package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const (
	callerPause = 40 * time.Millisecond
	// callsAround is how many calls must end before the disturbance starts, and again after it.
	callsAround = 30
)

// underLoad fails the test if any call gets the wrong answer, or none, while disturb runs.
func (s *site) underLoad(t *testing.T, disturb func()) {
	t.Helper()
	ns := s.tenantNamespace(t)
	good, bad := newClaim(t, ns, allowedPreset), newClaim(t, ns, forbiddenPreset)
	admit := func() error { return s.Client.Create(t.Context(), good.DeepCopy(), client.DryRunAll) }
	refuse := func() error {
		if err := s.Client.Create(t.Context(), bad.DeepCopy()); !apierrors.IsInvalid(err) {
			return fmt.Errorf("a bad claim was not refused as invalid: %w", err)
		}
		return nil
	}
	// A namespace that the caches have yet to see is a warning, not a refusal.
	testcluster.Eventually(t, func(c *assert.CollectT) {
		assert.True(c, apierrors.IsInvalid(s.Client.Create(t.Context(), bad.DeepCopy(), client.DryRunAll)))
	})

	var (
		calls   atomic.Int64
		callers sync.WaitGroup
	)
	running, stop := context.WithCancel(t.Context())
	defer callers.Wait()
	defer stop()
	for _, call := range []func() error{admit, admit, refuse, func() error { return s.handshake(t.Context()) }} {
		callers.Go(func() {
			for failures := 0; running.Err() == nil && failures < 3; {
				if !assert.NoError(t, call()) {
					failures++
				}
				calls.Add(1)
				time.Sleep(wait.Jitter(callerPause, 1))
			}
		})
	}
	awaitCalls := func() {
		target := calls.Load() + callsAround
		testcluster.Eventually(t, func(c *assert.CollectT) { assert.True(c, calls.Load() >= target || t.Failed()) })
	}
	awaitCalls()
	disturb()
	awaitCalls()

	var stored fleet.CamundaClusterClaimList
	require.NoError(t, s.Client.List(t.Context(), &stored, client.InNamespace(ns)))
	assert.Empty(t, stored.Items)
	t.Logf("%d calls", calls.Load())
}

// handshake connects as an API server that has just started would. The running
// one keeps its connections, and so would not notice a certificate that it cannot verify.
func (s *site) handshake(ctx context.Context) error {
	config, err := s.callerTLS(ctx)
	if err != nil {
		return err
	}
	conn, err := tls.Dial("tcp", s.serviceAddress, config)
	if err != nil {
		return fmt.Errorf("new connection: %w", err)
	}
	return conn.Close()
}

func (s *site) callerTLS(ctx context.Context) (*tls.Config, error) {
	bundle, err := s.caBundle(ctx)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(bundle)
	return &tls.Config{RootCAs: roots, ServerName: name + "." + namespace + ".svc"}, err
}

func (s *site) caBundle(ctx context.Context) ([]byte, error) {
	var configuration admissionregistrationv1.ValidatingWebhookConfiguration
	if err := s.Client.Get(ctx, client.ObjectKey{Name: name}, &configuration); err != nil {
		return nil, err
	}
	return configuration.Webhooks[0].ClientConfig.CABundle, nil
}

// assertRotates changes the certificate under load, and waits until each pod serves the new one without a restart.
func (s *site) assertRotates(t *testing.T, newAuthority bool, change func()) {
	t.Helper()
	pods := s.livePods()
	before := pods[0].certificate(t)
	s.underLoad(t, func() {
		change()
		testcluster.Eventually(t, func(c *assert.CollectT) {
			after := pods[0].certificate(c)
			assert.NotEqual(c, before.SerialNumber, after.SerialNumber)
			assert.Equal(c, newAuthority, !assert.ObjectsAreEqual(before.AuthorityKeyId, after.AuthorityKeyId), "new authority")
			for _, p := range pods[1:] {
				assert.Equal(c, after.SerialNumber, p.certificate(c).SerialNumber, "replicas share one certificate")
			}
		})
	})
}
