package testcluster

import (
	"context"
	"errors"
	"log"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// MustRunManager runs what setup adds to a new manager, and returns once its cache has synced.
// It ends the test binary if the manager fails. The result stops the manager and waits for it.
func (c *Cluster) MustRunManager(opts manager.Options, setup func(context.Context, manager.Manager) error) (stop func()) {
	opts.Scheme = c.Scheme
	opts.Metrics.BindAddress = "0"
	opts.Controller.SkipNameValidation = new(true)
	mgr, err := manager.New(c.Config, opts)
	if err != nil {
		log.Fatalf("create a manager: %v", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	if err := setup(ctx, mgr); err != nil {
		log.Fatalf("set up a manager: %v", err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		if err := mgr.Start(ctx); err != nil && !errors.Is(ctx.Err(), context.Canceled) {
			log.Fatalf("run a manager: %v", err)
		}
	})
	<-mgr.Elected()
	return func() {
		cancel()
		running.Wait()
	}
}
