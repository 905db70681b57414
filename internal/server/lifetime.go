package server

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// runManager is mgr.Start, except that it returns even if the cache never syncs.
//
// A manager that is cancelled while it waits for its cache spins until the cache has
// synced. It has begun no work by then, so it is left waiting, and stops if it ever syncs.
func runManager(ctx context.Context, mgr manager.Manager) error {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	stopped, synced := make(chan error, 1), make(chan struct{})
	go func() {
		defer stop()
		stopped <- mgr.Start(running)
	}()
	go func() {
		if mgr.GetCache().WaitForCacheSync(running) {
			close(synced)
			context.AfterFunc(ctx, stop)
		}
	}()
	select {
	case err := <-stopped:
		return err
	case <-synced:
		return <-stopped
	case <-ctx.Done():
		return nil
	}
}
