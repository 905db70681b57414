package observe

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

// FromAnnotation returns the Events that EventObservers have delivered to a
// primary, by the name of their declaration. It is nil if there were none.
func FromAnnotation(primary metav1.Object) (v1alpha1.ObservedEvents, error) {
	var events v1alpha1.ObservedEvents
	if text, ok := primary.GetAnnotations()[v1alpha1.EventsAnnotation]; ok {
		if err := json.Unmarshal([]byte(text), &events); err != nil {
			return nil, fmt.Errorf("read annotation %s: %w", v1alpha1.EventsAnnotation, err)
		}
	}
	return events, nil
}
