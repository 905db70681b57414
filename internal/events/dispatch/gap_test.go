package dispatch

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

func second(n int64) metav1.Time { return metav1.Unix(1_900_000_000+n, 0) }

func listed(uid types.UID, created int64, resourceVersion string) *eventsv1.Event {
	return &eventsv1.Event{ObjectMeta: metav1.ObjectMeta{UID: uid, CreationTimestamp: second(created), ResourceVersion: resourceVersion}}
}

func repeated(event *eventsv1.Event, at int64) *eventsv1.Event {
	event.DeprecatedCount, event.DeprecatedLastTimestamp = 2, second(at)
	return event
}

func TestMissed(t *testing.T) {
	type changes = []v1alpha1.Lifecycle
	restarted := gap{from: v1alpha1.Checkpoint{ResourceVersion: "100", Time: second(10), UIDs: []types.UID{"known"}}}
	declared := gap{from: v1alpha1.Checkpoint{Time: second(10)}, declaredAt: 100}
	restored := gap{from: v1alpha1.Checkpoint{ResourceVersion: "99999", Time: second(10)}}

	for name, tc := range map[string]struct {
		gap   gap
		event *eventsv1.Event
		want  changes
	}{
		"handled":                        {restarted, listed("known", 10, "100"), nil},
		"versions compare as numbers":    {restarted, listed("a", 9, "99"), nil},
		"created":                        {restarted, listed("a", 11, "101"), changes{"create"}},
		"created and repeated":           {restarted, repeated(listed("a", 11, "102"), 12), changes{"update", "create"}},
		"edited":                         {restarted, listed("a", 9, "101"), changes{"update"}},
		"created in the same second":     {restarted, listed("a", 10, "101"), changes{"create"}},
		"known from the same second":     {restarted, repeated(listed("known", 10, "101"), 10), changes{"update"}},
		"older than the declaration":     {declared, repeated(listed("a", 8, "90"), 9), nil},
		"just before the declaration":    {declared, listed("a", 10, "99"), nil},
		"just after the declaration":     {declared, listed("a", 10, "101"), changes{"create"}},
		"Events in an etcd of their own": {declared, listed("a", 11, "5"), changes{"create"}},
		"repeated since the declaration": {declared, repeated(listed("a", 8, "101"), 11), changes{"update"}},
		"checkpoint of another cluster":  {restored, listed("a", 11, "101"), changes{"create"}},
		"from now":                       {gap{}, listed("a", 11, "101"), nil},
	} {
		assert.Equal(t, tc.want, tc.gap.missed(tc.event, 200), name)
	}
}

func TestNoteCreationKeepsOnlyTheLastSecond(t *testing.T) {
	var checkpoint v1alpha1.Checkpoint
	for _, event := range []*eventsv1.Event{listed("a", 1, ""), listed("b", 2, ""), listed("c", 1, ""), listed("d", 2, ""), listed("b", 2, "")} {
		noteCreation(&checkpoint, event)
	}
	assert.Equal(t, v1alpha1.Checkpoint{Time: second(2), UIDs: []types.UID{"b", "d"}}, checkpoint)

	for i := range 100 {
		noteCreation(&checkpoint, listed(types.UID(strconv.Itoa(i)), 2, ""))
	}
	assert.Len(t, checkpoint.UIDs, maxCheckpointUIDs)
}
