package eventobserver

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

func roundTrip(t *testing.T, stored, fresh v1alpha1.ObservedEvents) (events v1alpha1.ObservedEvents) {
	t.Helper()
	text, err := encode(stored, fresh)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(text), maxAnnotationBytes)
	require.NoError(t, json.Unmarshal([]byte(text), &events))
	return events
}

func TestAFullAnnotationDropsTheOldestMatches(t *testing.T) {
	stored := v1alpha1.ObservedEvents{}
	for i := range 100 {
		stored[fmt.Sprint("d", i)] = v1alpha1.ObservedEvent{Note: strings.Repeat("n", 1024), Time: metav1.Unix(int64(1000+i), 0)}
	}
	kept := roundTrip(t, stored, v1alpha1.ObservedEvents{"d98": {Note: "fresh, from a slow clock", Time: metav1.Unix(1, 0)}})
	assert.Equal(t, "fresh, from a slow clock", kept["d98"].Note)
	assert.Contains(t, kept, "d99")
	assert.Contains(t, kept, "d80")
	assert.NotContains(t, kept, "d0")
}

func TestTheLargestMatchFits(t *testing.T) {
	text := strings.Repeat("\x00", 10_000) // JSON takes six bytes for each
	ref := corev1.ObjectReference{APIVersion: text, Kind: text, Name: text, Namespace: text}
	event := match.Describe(&eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{Name: text},
		Reason:     text, Action: text, Type: text, ReportingController: text, ReportingInstance: text, Note: text,
		Regarding: ref, Related: &ref,
	}, v1alpha1.LifecycleCreate)
	assert.Equal(t, event, roundTrip(t, nil, v1alpha1.ObservedEvents{"large": event})["large"])
}
