package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	fleetgate "github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

// BenchmarkEventMatching matches Events against 10 and against 1,000
// declarations. Half of the Events match one declaration, and the others none.
func BenchmarkEventMatching(b *testing.B) {
	b.Run("shapes=5", func(b *testing.B) { compareEventMatching(b, commonShape) })
	b.Run("shapes=random", func(b *testing.B) { compareEventMatching(b, randomShape) })
}

func compareEventMatching(b *testing.B, declare func(int) *fleetgate.EventDeclaration) {
	type run struct {
		index   *match.Index[int]
		events  []*eventsv1.Event
		elapsed time.Duration
	}
	const events = 2000
	var few, many run
	for r, declarations := range map[*run]int{&few: 10, &many: 1000} {
		r.index = match.NewIndex(rand.Perm(declarations), declare)
		for i := range events / 2 {
			r.events = append(r.events, databaseEvent(i%declarations), databaseEvent(declarations+i))
		}
	}
	for b.Loop() {
		for _, r := range []*run{&few, &many} {
			began, matched := time.Now(), 0
			for _, event := range r.events {
				matched += len(r.index.Match(event))
			}
			r.elapsed += time.Since(began)
			require.Equal(b, events/2, matched)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(few.elapsed)/float64(b.N*events), "ns/event@10")
	b.ReportMetric(float64(many.elapsed)/float64(b.N*events), "ns/event@1000")
	b.ReportMetric(float64(many.elapsed)/float64(few.elapsed), "ratio")
}

// databaseEvent shares its type, action, reporter and kinds with all others.
func databaseEvent(i int) *eventsv1.Event {
	namespace := fmt.Sprintf("team-%04d", i)
	return &eventsv1.Event{
		ObjectMeta:          metav1.ObjectMeta{Namespace: namespace},
		Reason:              "DatabaseReady",
		Action:              "Provision",
		Type:                "Normal",
		ReportingController: "databases.example.com/operator",
		ReportingInstance:   "operator-0",
		Regarding:           corev1.ObjectReference{APIVersion: "databases.example.com/v1", Kind: "Database", Namespace: namespace, Name: fmt.Sprintf("db-%04d", i)},
		Related:             &corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: fmt.Sprintf("login-%04d", i)},
	}
}

func commonShape(i int) *fleetgate.EventDeclaration {
	e := databaseEvent(i)
	namespace := fleetgate.OptionalNamespace(e.Namespace)
	return []*fleetgate.EventDeclaration{
		{Reason: e.Reason, Type: e.Type, Regarding: &fleetgate.ManagedResource{APIVersion: e.Regarding.APIVersion, Kind: e.Regarding.Kind, Name: e.Regarding.Name}},
		{Reason: e.Reason, Namespace: namespace},
		{Type: e.Type, Regarding: &fleetgate.ManagedResource{Kind: e.Regarding.Kind, Namespace: namespace}},
		{ReportingController: e.ReportingController, Action: e.Action, Related: &fleetgate.ManagedResource{Name: e.Related.Name}},
		{Regarding: &fleetgate.ManagedResource{Name: e.Regarding.Name}},
	}[i%5]
}

// randomShape sets one field that singles out an Event, and any of the shared ones.
func randomShape(i int) *fleetgate.EventDeclaration {
	random := rand.New(rand.NewPCG(1, uint64(i)))
	maybe := func(value string) string { return []string{"", value}[random.IntN(2)] }
	e := databaseEvent(i)
	d := &fleetgate.EventDeclaration{
		Reason: maybe(e.Reason), Action: maybe(e.Action), Type: maybe(e.Type),
		ReportingController: maybe(e.ReportingController), ReportingInstance: maybe(e.ReportingInstance),
		Regarding: &fleetgate.ManagedResource{APIVersion: maybe(e.Regarding.APIVersion), Kind: maybe(e.Regarding.Kind)},
		Related:   &fleetgate.ManagedResource{APIVersion: maybe(e.Related.APIVersion), Kind: maybe(e.Related.Kind)},
	}
	switch random.IntN(3) {
	case 0:
		d.Regarding.Name = e.Regarding.Name
	case 1:
		d.Related.Name = e.Related.Name
	default:
		d.Namespace = fleetgate.OptionalNamespace(e.Namespace)
	}
	return d
}
