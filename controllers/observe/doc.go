// Package observe lets a controller-runtime controller react to Kubernetes Events.
//
// Where an EventObserver declares the Events, fleetgate writes each match to
// the primary, and [FromAnnotation] reads it:
//
//	events, err := observe.FromAnnotation(app)
//	if ready, ok := events["dbReady"]; ok { … }
//
// A [Source] takes the declarations in code instead. It needs no fleetgate in
// the cluster, and writes nothing.
package observe
