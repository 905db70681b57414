package check

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"
)

// A job is some work that is worth a goroutine.
type job[T any] func() (T, error)

// inOrder runs jobs side by side and passes on their results in the order of
// the jobs. It holds only a few results at a time.
func inOrder[T any](ctx context.Context, workers int, jobs iter.Seq2[job[T], error], use func(T) error) error {
	type task struct {
		run    job[T]
		result chan T
	}
	group, ctx := errgroup.WithContext(ctx)
	waiting, started := make(chan task, 2*workers), make(chan task, 2*workers)
	group.Go(func() error {
		defer close(waiting)
		defer close(started)
		for run, err := range jobs {
			if err != nil {
				return err
			}
			t := task{run, make(chan T, 1)}
			for _, queue := range []chan task{started, waiting} {
				select {
				case queue <- t:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
		}
		return nil
	})
	for range workers {
		group.Go(func() error {
			for t := range waiting {
				result, err := t.run()
				if err != nil {
					return err
				}
				t.result <- result
			}
			return nil
		})
	}
	group.Go(func() error {
		for t := range started {
			select {
			case result := <-t.result:
				if err := use(result); err != nil {
					return err
				}
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	return group.Wait()
}
