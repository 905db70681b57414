package testcluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"sync"

	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/crds/builtin"
	"github.com/fleetgate/fleetgate/internal/devgate"
	"github.com/fleetgate/fleetgate/internal/server"
	"github.com/fleetgate/fleetgate/webhooks"
)

// ServeOptions says how to run fleetgate. Versions and names that are left empty get the chart's defaults.
type ServeOptions struct {
	Webhooks webhooks.Options
	// Controllers turns the reconcilers on, in the first replica.
	Controllers *controllers.Options
	// Replicas take admission calls in turn; one if zero.
	Replicas int
}

// Fleetgate is fleetgate running inside the test binary.
type Fleetgate struct {
	gate     *devgate.Gate
	opts     ServeOptions
	balancer *httptest.Server

	mu       sync.Mutex
	replicas []*devgate.Replica
	calls    int
}

// MustServe installs the policies, webhooks and built-ins, starts fleetgate and
// returns once all of it enforces. It ends the test binary if it cannot.
func (c *Cluster) MustServe(opts ServeOptions) *Fleetgate {
	f, err := c.serve(context.Background(), withDefaults(opts))
	if err != nil {
		log.Fatalf("start fleetgate: %v", err)
	}
	return f
}

func withDefaults(opts ServeOptions) ServeOptions {
	opts.Replicas = cmp.Or(opts.Replicas, 1)
	opts.Webhooks.Namespace = cmp.Or(opts.Webhooks.Namespace, server.DefaultNamespace)
	opts.Webhooks.OperatorVersion = cmp.Or(opts.Webhooks.OperatorVersion, builtin.OperatorVersion)
	if opts.Controllers != nil {
		opts.Webhooks.Controllers = true
		filled := *opts.Controllers
		filled.Namespace = cmp.Or(filled.Namespace, server.DefaultNamespace)
		filled.ServiceAccount = cmp.Or(filled.ServiceAccount, server.Name)
		filled.OperatorVersion = cmp.Or(filled.OperatorVersion, opts.Webhooks.OperatorVersion)
		opts.Controllers = &filled
	}
	return opts
}

func (c *Cluster) serve(ctx context.Context, opts ServeOptions) (*Fleetgate, error) {
	gate, err := devgate.Install(ctx, c.Config, opts.Webhooks.OperatorVersion)
	if err != nil {
		return nil, err
	}
	f := &Fleetgate{gate: gate, opts: opts}
	if err := f.Resume(); err != nil {
		return nil, err
	}

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(gate.CABundle)
	f.balancer = httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "https", f.nextReplica() },
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 32},
		ErrorLog:  log.New(io.Discard, "", 0),
	})
	f.balancer.TLS = &tls.Config{Certificates: []tls.Certificate{*gate.Certificate}}
	f.balancer.StartTLS()
	return f, gate.Enforce(ctx, f.balancer.Listener.Addr().String())
}

// nextReplica is empty while there is none, which fails the call.
func (f *Fleetgate) nextReplica() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.replicas) == 0 {
		return ""
	}
	f.calls++
	return f.replicas[f.calls%len(f.replicas)].Address
}

// Pause stops every replica and leaves the webhooks configured, as an outage would.
func (f *Fleetgate) Pause() error {
	f.mu.Lock()
	replicas := f.replicas
	f.replicas = nil
	f.mu.Unlock()
	var errs []error
	for _, replica := range replicas {
		errs = append(errs, replica.Stop())
	}
	return errors.Join(errs...)
}

// Resume starts new replicas, with empty caches, after Pause.
func (f *Fleetgate) Resume() error {
	opts := server.Options{Webhooks: f.opts.Webhooks, Controllers: f.opts.Controllers}
	for range f.opts.Replicas {
		replica, err := f.gate.StartReplica(context.Background(), opts)
		if err != nil {
			return err
		}
		f.mu.Lock()
		f.replicas = append(f.replicas, replica)
		f.mu.Unlock()
		opts.Controllers = nil
	}
	return nil
}

// MustStop ends fleetgate, and the test binary too if a replica had failed.
func (f *Fleetgate) MustStop() {
	f.balancer.Close()
	if err := f.Pause(); err != nil {
		log.Fatalf("fleetgate failed: %v", err)
	}
}
