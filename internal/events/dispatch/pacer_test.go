package dispatch

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgate/fleetgate/internal/events/match"
)

func TestPacerSlowsALoopAndThenForgetsIt(t *testing.T) {
	p, now := newPacer(), time.Now()
	loop := slot{declaration: &declaration{}, target: match.Target{Name: "a"}}

	var delays []float64
	for range 9 {
		delay := p.delay(loop, now)
		delays = append(delays, delay.Seconds())
		now = now.Add(delay)
		p.delivered(loop, now)
	}
	assert.Equal(t, []float64{0, 0.25, 0.5, 1, 2, 4, 8, 15, 15}, delays)
	assert.Zero(t, p.delay(slot{declaration: loop.declaration, target: match.Target{Name: "b"}}, now), "another primary")
	assert.Zero(t, p.delay(slot{declaration: &declaration{}, target: loop.target}, now), "another declaration")

	now = now.Add(echoWindow + time.Millisecond)
	assert.Zero(t, p.delay(loop, now))
	p.delivered(loop, now)
	assert.Equal(t, firstGap, p.delay(loop, now))
}
