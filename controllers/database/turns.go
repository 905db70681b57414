package database

import "sync"

// turns lets one reconciliation at a time work on a thing. The others do not
// block a worker: they come back later.
type turns struct {
	taken sync.Map
}

// take claims all of the things or none. Call release if ok.
func (t *turns) take(things ...string) (release func(), ok bool) {
	releaseFirst := func(n int) {
		for _, thing := range things[:n] {
			t.taken.Delete(thing)
		}
	}
	for i, thing := range things {
		if _, busy := t.taken.LoadOrStore(thing, struct{}{}); busy {
			releaseFirst(i)
			return nil, false
		}
	}
	return func() { releaseFirst(len(things)) }, true
}
