package dispatch

import (
	"slices"
	"strconv"

	eventsv1 "k8s.io/api/events/v1"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

// maxCheckpointUIDs is the schema's limit on Checkpoint.UIDs.
const maxCheckpointUIDs = 32

// gap is a stretch of time in which a subscription saw no Events.
type gap struct {
	from       v1alpha1.Checkpoint
	declaredAt uint64
}

// missed returns what happened to an event during the gap, latest first. The
// event comes from a list of the version listedAt, which shows only its last state.
func (g *gap) missed(event *eventsv1.Event, listedAt uint64) []v1alpha1.Lifecycle {
	created := !createdBefore(g.from, event)
	repeated := match.Count(event) > 1

	var updated bool
	switch handled := version(g.from.ResourceVersion); {
	case handled == 0 && g.from.Time.IsZero():
		return nil
	case handled == 0 || handled > listedAt:
		// A version from the future was restored from another cluster; only time is left.
		if event.CreationTimestamp.Equal(&g.from.Time) && version(event.ResourceVersion) < g.declaredAt {
			created = false
		}
		updated = repeated && (created || match.LastOccurred(event).After(g.from.Time.Time))
	case version(event.ResourceVersion) <= handled:
		return nil
	default:
		updated = repeated || !created
	}

	var changes []v1alpha1.Lifecycle
	if updated {
		changes = append(changes, v1alpha1.LifecycleUpdate)
	}
	if created {
		changes = append(changes, v1alpha1.LifecycleCreate)
	}
	return changes
}

// createdBefore reports whether the event existed at the checkpoint. Creation
// times are whole seconds, so the UIDs decide within the last one.
func createdBefore(checkpoint v1alpha1.Checkpoint, event *eventsv1.Event) bool {
	return event.CreationTimestamp.Before(&checkpoint.Time) || slices.Contains(checkpoint.UIDs, event.UID)
}

// noteCreation makes createdBefore true for the event, as far as there is room.
func noteCreation(checkpoint *v1alpha1.Checkpoint, event *eventsv1.Event) {
	if event.CreationTimestamp.After(checkpoint.Time.Time) {
		checkpoint.Time, checkpoint.UIDs = event.CreationTimestamp, nil
	}
	if len(checkpoint.UIDs) < maxCheckpointUIDs && !createdBefore(*checkpoint, event) {
		checkpoint.UIDs = append(checkpoint.UIDs, event.UID)
	}
}

// version orders the resource versions of Events. One that is absent or no number is 0.
func version(resourceVersion string) uint64 {
	n, err := strconv.ParseUint(resourceVersion, 10, 64)
	if err != nil {
		return 0
	}
	return n
}
