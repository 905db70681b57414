package suite

import (
	"context"
	"runtime"
	"time"

	"k8s.io/client-go/util/workqueue"
)

// Result is how one case fared. Err is nil if it passed.
type Result struct {
	*Case
	Err     error
	Elapsed time.Duration
}

// Run plays cases on a target, on every core if it is in process, and returns
// their results in the same order. It fails only if it is interrupted.
func Run(ctx context.Context, target Target, cases []*Case) ([]Result, error) {
	workers := 1
	if _, ok := target.(*InProcess); ok {
		workers = runtime.GOMAXPROCS(0)
	}
	results := make([]Result, len(cases))
	workqueue.ParallelizeUntil(ctx, workers, len(cases), func(i int) {
		start := time.Now()
		err := cases[i].Run(ctx, target)
		results[i] = Result{cases[i], err, time.Since(start)}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return results, nil
}

// parallel calls work for each index below n on every core.
func parallel(ctx context.Context, n int, work func(i int)) error {
	workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), n, work)
	return ctx.Err()
}
