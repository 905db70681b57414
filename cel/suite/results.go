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

// Run plays the files on a target, on every core if it is in process, and hands
// their results to report in order. It stops at report's error, or if it is interrupted.
func Run(ctx context.Context, target Target, files []*File, report func(*File, []Result) error) error {
	results := make([][]Result, len(files))
	play := func(i int) { results[i] = files[i].run(ctx, target) }
	_, inProcess := target.(*InProcess)
	if inProcess {
		if err := parallel(ctx, len(files), play); err != nil {
			return err
		}
	}
	for i, file := range files {
		if !inProcess {
			play(i)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := report(file, results[i]); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) run(ctx context.Context, target Target) []Result {
	var results []Result
	for _, c := range f.Cases {
		if ctx.Err() != nil {
			break
		}
		start := time.Now()
		err := c.Run(ctx, target)
		results = append(results, Result{c, err, time.Since(start)})
	}
	return results
}

// parallel calls work for each index below n on every core.
func parallel(ctx context.Context, n int, work func(i int)) error {
	workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), n, work)
	return ctx.Err()
}
