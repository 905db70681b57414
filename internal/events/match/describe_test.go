package match_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/internal/events/match"
)

func TestDescribeTakesCountAndTimeFromEitherAPI(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2030, 1, 1, 0, minute, 0, 0, time.UTC) }
	for name, tc := range map[string]struct {
		event eventsv1.Event
		count int32
		time  time.Time
	}{
		"bare":   {eventsv1.Event{}, 1, at(0)},
		"single": {eventsv1.Event{EventTime: metav1.NewMicroTime(at(1).Add(time.Millisecond))}, 1, at(1)},
		"series": {eventsv1.Event{
			EventTime: metav1.NewMicroTime(at(1)),
			Series:    &eventsv1.EventSeries{Count: 7, LastObservedTime: metav1.NewMicroTime(at(2))},
		}, 7, at(2)},
		"core v1":          {eventsv1.Event{DeprecatedCount: 3, DeprecatedLastTimestamp: metav1.NewTime(at(3))}, 3, at(3)},
		"year beyond JSON": {eventsv1.Event{DeprecatedCount: -1, DeprecatedLastTimestamp: metav1.NewTime(at(0).AddDate(10000, 0, 0))}, 1, at(0)},
	} {
		tc.event.CreationTimestamp = metav1.NewTime(at(0))
		got := match.Describe(&tc.event, "create")
		assert.Equal(t, tc.count, got.Count, name)
		assert.Equal(t, tc.time, got.Time.Time, name)
	}
}

func TestDescribeCutsTextBetweenCharacters(t *testing.T) {
	event := fullEvent()
	event.Note = strings.Repeat("€", 100_000)
	event.Reason = "bad\xff"
	event.Related.Name = strings.Repeat("n", 100_000)

	got := match.Describe(event, "create")
	assert.Equal(t, strings.Repeat("€", 341), got.Note)
	assert.Equal(t, "bad\uFFFD", got.Reason)
	assert.Len(t, got.Related.Name, 256)
}
