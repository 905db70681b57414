// Package server runs one replica of fleetgate: the webhooks and, if asked, the reconcilers.
//
// Each has its own manager, so that losing the leader's lease drains the
// webhooks as SIGTERM does, instead of cutting off calls in flight.
package server

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/certs"
	"github.com/fleetgate/fleetgate/controllers"
	"github.com/fleetgate/fleetgate/webhooks"
)

const (
	// Name is that of the chart's ServiceAccount, Service, Certificate and webhook configuration, and of the leader's Lease.
	Name = "fleetgate"
	// DefaultNamespace is where fleetgate lives unless told otherwise.
	DefaultNamespace = "fleetgate-system"
)

// Options configures a replica.
type Options struct {
	Webhooks webhooks.Options
	// Controllers turns the reconcilers on.
	Controllers *controllers.Options
	// LeaderElection lets only the replica that holds the Lease reconcile.
	LeaderElection bool

	// Certificate secures the webhook and metrics ports. The server starts it.
	Certificate *certs.Keeper
	// BindAddress is the IP address to listen on; all of them if empty.
	BindAddress string
	WebhookPort int
	// ProbePort, MetricsPort and ProfilePort are not opened if zero.
	ProbePort, MetricsPort, ProfilePort int

	// DrainDelay is how long the webhooks go on serving after turning unready.
	DrainDelay time.Duration
}

// Server is one replica. It runs once.
type Server struct {
	opts     Options
	config   *rest.Config
	webhooks manager.Manager

	synced, draining atomic.Bool
}

// New prepares a replica.
func New(ctx context.Context, config *rest.Config, opts Options) (*Server, error) {
	if opts.Controllers != nil {
		patient, cancel := context.WithTimeout(ctx, kindsPatience)
		defer cancel()
		if err := awaitKinds(patient, config, webhooks.Caches); err != nil {
			return nil, err
		}
	}
	s := &Server{opts: opts, config: config}
	var err error
	if s.webhooks, err = s.newWebhookManager(ctx, config); err != nil {
		return nil, fmt.Errorf("set up the webhooks: %w", err)
	}
	return s, nil
}

// Run serves until the context ends or either manager fails, and then drains.
func (s *Server) Run(ctx context.Context) error {
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopServing()
	group, running := errgroup.WithContext(ctx)

	group.Go(func() error { return s.opts.Certificate.Start(serving) })
	group.Go(func() error {
		defer stopServing()
		return runManager(serving, s.webhooks)
	})
	if s.webhooks.GetCache().WaitForCacheSync(running) {
		s.synced.Store(true)
		if s.opts.Controllers != nil {
			group.Go(func() error { return s.reconcile(running) })
		}
		<-running.Done()
		s.drain(serving)
	}
	stopServing()
	return group.Wait()
}

// reconcile waits as long as it takes for what the reconcilers lack, since admission does not need it.
func (s *Server) reconcile(ctx context.Context) error {
	var mgr manager.Manager
	err := awaitKinds(ctx, s.config, func(client.Object) bool { return true })
	if err == nil {
		mgr, err = s.newControllerManager(ctx, s.config)
	}
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil:
		return fmt.Errorf("set up the reconcilers: %w", err)
	}
	return runManager(ctx, mgr)
}

// drain gives the cluster time to stop sending calls here.
func (s *Server) drain(serving context.Context) {
	s.draining.Store(true)
	log.FromContext(serving).Info("Draining", "delay", s.opts.DrainDelay.String())
	select {
	case <-time.After(s.opts.DrainDelay):
	case <-serving.Done():
	}
}

// Ready says why this replica should get no calls, or returns nil.
func (s *Server) Ready() error {
	if s.draining.Load() {
		return errors.New("draining")
	}
	if err := s.opts.Certificate.Ready(); err != nil {
		return err
	}
	if !s.synced.Load() {
		return errors.New("the caches have not synced yet")
	}
	return s.webhooks.GetWebhookServer().StartedChecker()(nil)
}
