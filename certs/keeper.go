// Package certs provides the webhook's serving certificate: from files that
// cert-manager or a person keeps up to date, or issued by fleetgate itself.
package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const loadTimeout = 10 * time.Second

// Source returns the certificate that should be served now.
type Source func(context.Context) (*tls.Certificate, error)

// Trust returns an error unless the API server accepts the certificate.
type Trust func(context.Context, *tls.Certificate) error

// Keeper holds the certificate in use and follows its Source. When the source
// fails, or offers what the API server would reject, the last good one stays.
type Keeper struct {
	Source Source
	// Trust, if set, must accept a new certificate on two checks in a row. The
	// pause between them lets every API server learn of a new CA bundle.
	Trust Trust
	// Interval is the time between checks.
	Interval time.Duration

	trusted *tls.Certificate

	mu      sync.RWMutex
	current *tls.Certificate
	problem error
}

// Start follows the source until the context ends.
func (k *Keeper) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, k.refresh, k.Interval)
	return nil
}

func (k *Keeper) refresh(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	next, err := k.next(ctx)

	k.mu.Lock()
	defer k.mu.Unlock()
	logger := log.FromContext(ctx).WithName("certs")
	if err != nil && !errors.Is(err, context.Canceled) && (k.problem == nil || k.problem.Error() != err.Error()) {
		logger.Error(err, "Cannot load the serving certificate", "servingPrevious", k.current != nil)
	}
	k.problem = err
	if next != nil {
		k.current = next
		logger.Info("Serving a new certificate", "serial", next.Leaf.SerialNumber.Text(16), "expires", next.Leaf.NotAfter)
	}
}

// next returns the certificate to switch to, if there is one yet.
func (k *Keeper) next(ctx context.Context) (*tls.Certificate, error) {
	previouslyTrusted := k.trusted
	k.trusted = nil
	candidate, err := k.Source(ctx)
	if err != nil {
		return nil, err
	}
	// The one in use is checked too, so that a CA bundle that breaks later is logged.
	if k.Trust != nil {
		if err := k.Trust(ctx, candidate); err != nil {
			return nil, err
		}
	}
	if current, _ := k.GetCertificate(nil); same(candidate, current) {
		return nil, nil
	}
	if k.Trust == nil || same(candidate, previouslyTrusted) {
		return candidate, nil
	}
	k.trusted = candidate
	return nil, nil
}

func same(a, b *tls.Certificate) bool {
	return b != nil && slices.EqualFunc(a.Certificate, b.Certificate, bytes.Equal)
}

// GetCertificate is for tls.Config.
func (k *Keeper) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	switch {
	case k.current != nil:
		return k.current, nil
	case k.problem != nil:
		return nil, fmt.Errorf("no serving certificate: %w", k.problem)
	default:
		return nil, errors.New("no serving certificate yet")
	}
}

// Ready says why the keeper has nothing valid to serve, or returns nil.
func (k *Keeper) Ready() error {
	current, err := k.GetCertificate(nil)
	if err != nil {
		return err
	}
	if expiry := current.Leaf.NotAfter; time.Now().After(expiry) {
		return fmt.Errorf("the serving certificate expired at %s", expiry.Format(time.RFC3339))
	}
	return nil
}

// ExpiryMetric reports when the certificate in use expires, or 0 if there is none.
func (k *Keeper) ExpiryMetric() prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "fleetgate_certificate_expiry_timestamp_seconds",
		Help: "When the serving certificate expires, in seconds since the Unix epoch.",
	}, func() float64 {
		current, err := k.GetCertificate(nil)
		if err != nil {
			return 0
		}
		return float64(current.Leaf.NotAfter.Unix())
	})
}
