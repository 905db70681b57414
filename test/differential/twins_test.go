package differential_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/yaml"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

const (
	mostDisagreements = 25
	mutantsAtOnce     = 6
)

// twins is a target that makes each write both offline and on a server. Before
// one that is admitted, it tries mutants of it as dry runs.
type twins struct {
	t      *testing.T
	engine *engine.Engine
	// server is nil in a rehearsal, which only counts the seeds.
	server suite.Target
	random *rand.Rand

	// seeds counts, by kind, the admitted writes that are still to come, and owed the mutants.
	seeds, owed                    map[string]int
	writes, admitted, refused, old int
	disagreements                  atomic.Int32
}

// compare plays the writes twice: offline, to share out the mutants evenly among the kinds, and then on both.
func compare(t *testing.T, e *engine.Engine, server suite.Target, kinds int, play func(suite.Target)) {
	tw := &twins{t: t, engine: e, random: rand.New(rand.NewPCG(*seed, 0)), seeds: map[string]int{}, owed: map[string]int{}}
	play(tw)
	assert.Len(t, tw.seeds, kinds, "each kind needs an admitted write to mutate")
	for kind := range tw.seeds {
		tw.owed[kind] = (*mutants + len(tw.seeds) - 1) / len(tw.seeds)
	}
	tw.server = server
	play(tw)

	t.Logf("%d writes and %d mutants of %d kinds (%d updates; %d admitted, %d refused): %d disagreements",
		tw.writes, tw.admitted+tw.refused, len(tw.seeds), tw.old, tw.admitted, tw.refused, tw.disagreements.Load())
	assert.GreaterOrEqual(t, tw.admitted+tw.refused, *mutants)
	assert.Greater(t, min(tw.admitted, tw.refused, tw.old), *mutants/10, "the mutants are too much alike")
}

func (tw *twins) Open(ctx context.Context, fixture suite.Fixture) (suite.Session, error) {
	require.Less(tw.t, int(tw.disagreements.Load()), mostDisagreements, "too many to go on")
	offline, err := suite.NewInProcess(tw.engine).Open(ctx, fixture)
	s := &session{twins: tw, Session: offline}
	if err == nil && tw.server != nil {
		s.real, err = tw.server.Open(ctx, fixture)
	}
	return s, err
}

// A session answers as the engine does.
type session struct {
	*twins
	suite.Session
	real suite.Session
}

func (s *session) Close(ctx context.Context) error {
	if s.real == nil {
		return nil
	}
	return s.real.Close(ctx)
}

func (s *session) Write(ctx context.Context, write suite.Write) (suite.Outcome, error) {
	if err := s.addNamespace(ctx, write.Object.GetNamespace()); err != nil {
		return suite.Outcome{}, err
	}
	dry := write
	dry.DryRun = true
	want, err := s.Session.Write(ctx, dry)
	if err != nil {
		return want, err
	}
	_, err = s.engine.Schema(write.Object.GroupVersionKind())
	isSeed := err == nil && len(want.Causes) == 0 && write.Verb != suite.Delete
	if s.real != nil {
		err = s.mirror(ctx, write, want, isSeed)
	} else if err = nil; isSeed {
		s.seeds[write.Object.GetKind()]++
	}
	if err != nil {
		return want, err
	}
	return s.Session.Write(ctx, write)
}

// addNamespace does offline what the server's session does by itself.
func (s *session) addNamespace(ctx context.Context, name string) error {
	namespace := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}}
	if found, err := s.Get(ctx, namespace); name == "" || found != nil || err != nil {
		return err
	}
	_, err := s.Session.Write(ctx, suite.Write{Verb: suite.Create, Object: namespace})
	return err
}

func (s *session) mirror(ctx context.Context, write suite.Write, want suite.Outcome, isSeed bool) error {
	if write.Object.GetKind() == "CustomResourceDefinition" && write.Verb != suite.Create {
		s.awaitEstablished(ctx, write.Object)
	}
	onServer, err := s.translator(ctx, write)
	if err != nil {
		return err
	}
	s.writes++
	if !s.agree(ctx, write, onServer(write), want) {
		return errors.New("the engine and the server disagree")
	}
	if isSeed {
		if err := s.tryMutants(ctx, write, onServer); err != nil {
			return err
		}
	}
	if write.DryRun || len(want.Causes) > 0 {
		return nil
	}
	if write = onServer(write); write.Object.GetName() == "" {
		write.Object.SetName(want.Stored.GetName())
	}
	got, err := s.real.Write(ctx, write)
	if err == nil && len(got.Causes) > 0 {
		err = fmt.Errorf("the server admitted the dry run and refused the write: %v", got.Causes)
	}
	return err
}

// awaitEstablished lets the server finish its own writes to a new CRD, which would conflict with ours.
func (s *session) awaitEstablished(ctx context.Context, crd *unstructured.Unstructured) {
	testcluster.Eventually(s.t, func(c *assert.CollectT) {
		stored, err := s.real.Get(ctx, crd)
		require.NoError(c, err)
		require.NotNil(c, stored)
		conditions, _, _ := unstructured.NestedSlice(stored.Object, "status", "conditions")
		assert.True(c, slices.ContainsFunc(conditions, func(condition any) bool {
			fields, _ := condition.(map[string]any)
			return fields["type"] == "Established" && fields["status"] == "True"
		}))
	})
}

// translator returns a function that puts what the server has assigned in place of what the engine has.
func (s *session) translator(ctx context.Context, write suite.Write) (func(suite.Write) suite.Write, error) {
	var ours, theirs *unstructured.Unstructured
	if write.Verb != suite.Create {
		var oursErr, theirsErr error
		ours, oursErr = s.Get(ctx, write.Object)
		theirs, theirsErr = s.real.Get(ctx, write.Object)
		if err := errors.Join(oursErr, theirsErr); err != nil || theirs == nil {
			return nil, errors.Join(err, fmt.Errorf("the server lacks %s %s", write.Object.GetKind(), write.Object.GetName()))
		}
	}
	return func(write suite.Write) suite.Write {
		if write.Object = write.Object.DeepCopy(); theirs != nil {
			write.Object.SetResourceVersion(theirs.GetResourceVersion())
			if write.Object.GetUID() == ours.GetUID() {
				write.Object.SetUID(theirs.GetUID())
			}
		}
		return write
	}, nil
}

func (s *session) tryMutants(ctx context.Context, write suite.Write, onServer func(suite.Write) suite.Write) error {
	kind := write.Object.GetKind()
	compiled, err := s.engine.Schema(write.Object.GroupVersionKind())
	if err != nil {
		return err
	}
	share := s.owed[kind] / s.seeds[kind]
	if s.random.IntN(s.seeds[kind]) < s.owed[kind]%s.seeds[kind] {
		share++
	}
	s.owed[kind] -= share
	s.seeds[kind]--

	// The write itself has set up its namespace and its user, so the session has only to read them.
	var sent errgroup.Group
	sent.SetLimit(mutantsAtOnce)
	defer sent.Wait() //nolint:errcheck // a disagreement is reported where it is found
	for range share {
		mutant := write
		mutant.DryRun, mutant.Object = true, mutate(s.random, write, compiled.Structural())
		want, err := s.Session.Write(ctx, mutant)
		if err != nil {
			return err
		}
		sent.Go(func() error {
			s.agree(ctx, mutant, onServer(mutant), want)
			return nil
		})
		if len(want.Causes) == 0 {
			s.admitted++
		} else {
			s.refused++
		}
		if write.Verb == suite.Update {
			s.old++
		}
	}
	return nil
}

// agree gives the server's caches time to catch up with earlier writes.
func (s *session) agree(ctx context.Context, write, onServer suite.Write, want suite.Outcome) bool {
	onServer.DryRun = true
	var fault string
	var got suite.Outcome
	if wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, s.real.Patience(), true, func(context.Context) (bool, error) {
		var err error
		if got, err = s.real.Write(ctx, onServer); err != nil {
			fault = err.Error()
		} else {
			fault = difference(want.Causes, got.Causes)
		}
		return fault == "", nil
	}) == nil {
		return true
	}
	text, _ := yaml.Marshal(write.Object)
	s.t.Errorf("%s %s: %s\nengine: %.1500q\nserver: %.1500q\n%.2500s", write.Verb, write.Subresource, fault, want.Causes, got.Causes, text)
	s.disagreements.Add(1)
	return false
}
