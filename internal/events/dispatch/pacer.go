package dispatch

import (
	"time"

	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/fleetgate/fleetgate/internal/events/match"
)

const (
	// A match that comes within echoWindow of a delivery may have been caused by it.
	echoWindow = 5 * time.Second
	firstGap   = 250 * time.Millisecond
	longestGap = 15 * time.Second
)

// pacer spaces the deliveries of one declaration to one target. The first is
// immediate. While matches keep following deliveries, the gap between two
// doubles, which calms both a burst and a controller that feeds on its own Events.
type pacer struct {
	paces *cache.Expiring
}

type slot struct {
	declaration *declaration
	target      match.Target
}

type pace struct {
	last time.Time
	gap  time.Duration
}

func newPacer() *pacer {
	return &pacer{paces: cache.NewExpiring()}
}

// delay returns how long the first match after a delivery has to wait.
func (p *pacer) delay(s slot, now time.Time) time.Duration {
	current := p.pace(s)
	quiet := now.Sub(current.last)
	if quiet > echoWindow {
		p.paces.Delete(s)
		return 0
	}
	return max(current.gap-quiet, 0)
}

func (p *pacer) delivered(s slot, now time.Time) {
	gap := min(max(2*p.pace(s).gap, firstGap), longestGap)
	p.paces.Set(s, pace{last: now, gap: gap}, 4*longestGap)
}

func (p *pacer) pace(s slot) pace {
	stored, _ := p.paces.Get(s)
	current, _ := stored.(pace)
	return current
}
