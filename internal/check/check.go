package check

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"runtime"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/internal/manifest"
	"github.com/fleetgate/fleetgate/internal/report"
)

// ErrNoObjects keeps a pipeline that feeds nothing from passing.
var ErrNoObjects = errors.New("there is no Kubernetes object in the input")

// A Request says what to judge, and what the cluster holds already.
type Request struct {
	Options
	Inputs *manifest.Files
	// Old holds earlier versions of the inputs. So does Base, whose other objects are removed.
	Old  []manifest.Source
	Base *manifest.Base
	// Context and Cluster hold objects to read and not to judge. The cluster's are earlier versions too.
	Context []manifest.Source
	Cluster *Cluster
	// Status judges the inputs as writes to the status subresource.
	Status bool
	// Namespace is for manifests that name none.
	Namespace string
	// Progress, if set, is told how many documents are done.
	Progress func(done, total int)
}

// An outcome is a result with what the checks across all inputs need.
type outcome struct {
	report.Result
	document manifest.Document
	key      key
}

// A batch is the outcomes of some chunks.
type batch struct {
	outcomes []outcome
	chunks   int
}

// Files judges every input as if all of them had been applied, and passes on
// the results in the order of the files. Removals come last.
func Files(ctx context.Context, request Request, write func(report.Result) error) error {
	r, err := newRun(ctx, request)
	if err != nil {
		return err
	}
	workers := runtime.GOMAXPROCS(0)
	if request.Cluster != nil {
		workers = max(workers, liveWorkers)
	}
	t := &tally{run: r, write: write, seed: maphash.MakeSeed(), seen: map[uint64]struct{}{}, broken: map[string]bool{}}
	if err := inOrder(ctx, workers, r.batches(ctx), func(b batch) error { return t.add(ctx, b) }); err != nil {
		return err
	}
	for _, skip := range request.Inputs.Skipped {
		if err := write(report.Result{File: skip.Path, Line: 1, Verdict: report.Skipped, NotRun: []string{skip.Reason}}); err != nil {
			return err
		}
	}
	if request.Base != nil && !request.Status {
		if err := t.judgeRemovals(ctx); err != nil {
			return err
		}
	}
	if t.objects == 0 {
		return ErrNoObjects
	}
	return nil
}

func (r *run) batches(ctx context.Context) iter.Seq2[job[batch], error] {
	const batchBytes = 32 << 10
	return func(yield func(job[batch], error) bool) {
		var chunks []*manifest.Chunk
		size := 0
		flush := func() bool {
			taken := chunks
			chunks, size = nil, 0
			return yield(func() (batch, error) { return r.judgeAll(ctx, taken) }, nil)
		}
		for _, source := range r.Inputs.Sources {
			for chunk, err := range source.Chunks() {
				if err != nil {
					yield(nil, err)
					return
				}
				if chunks, size = append(chunks, chunk), size+chunk.Size(); size >= batchBytes && !flush() {
					return
				}
			}
		}
		flush()
	}
}

func (r *run) judgeAll(ctx context.Context, chunks []*manifest.Chunk) (batch, error) {
	b := batch{chunks: len(chunks)}
	for _, chunk := range chunks {
		for _, d := range chunk.Documents() {
			o, err := r.judge(ctx, d)
			if err != nil {
				return b, fmt.Errorf("%s:%d: %w", d.File, d.Line, err)
			}
			b.outcomes = append(b.outcomes, o)
		}
	}
	return b, nil
}

// A tally sees every outcome in order, and so finds the objects that are repeated or removed.
type tally struct {
	*run
	write func(report.Result) error
	// seen holds a hash of each input's key, which is all that most objects leave in memory.
	seed maphash.Seed
	seen map[uint64]struct{}
	// broken holds the files of which a document could not be read.
	broken          map[string]bool
	objects, chunks int
}

func (t *tally) add(ctx context.Context, b batch) error {
	for i := range b.outcomes {
		o := &b.outcomes[i]
		if !o.document.Foreign {
			t.objects++
		}
		if o.document.Object == nil && !o.document.Foreign {
			t.broken[o.File] = true
		}
		if o.key.name != "" && t.meet(o.key) && o.Verdict != report.Skipped {
			if err := t.judgeRepeat(ctx, o); err != nil {
				return err
			}
		}
		if err := t.write(o.Result); err != nil {
			return err
		}
	}
	if t.chunks += b.chunks; t.Progress != nil {
		t.Progress(t.chunks, t.inputs.chunks)
	}
	return nil
}

// meet reports whether the key was met before.
func (t *tally) meet(k key) bool {
	hash := maphash.Comparable(t.seed, k)
	_, met := t.seen[hash]
	t.seen[hash] = struct{}{}
	return met
}

func (t *tally) judgeRemovals(ctx context.Context) error {
	if err := t.eachGone(ctx, t.Base.Changed, t.removals, func(d manifest.Document, gone *entry) (report.Result, error) {
		t.objects++
		return t.judgeRemoval(ctx, d, gone.key, gone.object())
	}); err != nil {
		return err
	}
	// These may be another cluster's, so they are only named.
	return t.eachGone(ctx, t.Base.Before, t.removalsOutside, func(d manifest.Document, _ *entry) (report.Result, error) {
		f := newFinding(d)
		f.Operation = string(engine.Delete)
		f.skip(removedOutside)
		return f.Result, nil
	})
}

// eachGone writes a result for each object of sources that is in removals and not among the inputs.
func (t *tally) eachGone(ctx context.Context, sources []manifest.Source, removals layer, judge func(manifest.Document, *entry) (report.Result, error)) error {
	for _, source := range sources {
		for d, err := range source.Documents() {
			if err != nil {
				return err
			}
			// What could not be read was never stored. What cannot be read now may well still be there.
			if d.Object == nil || t.broken[d.File] {
				continue
			}
			k := t.placeOld(d.Object)
			gone, err := removals.get(ctx, k)
			if err != nil {
				return err
			}
			if gone == nil || t.meet(k) {
				continue
			}
			result, err := judge(d, gone)
			if err == nil {
				err = t.write(result)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
