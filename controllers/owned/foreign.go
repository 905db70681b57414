package owned

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ForeignError says that an object of the wanted name belongs to somebody else, and was left alone.
type ForeignError struct {
	Kind, Name string
	// Controller is nil if the object has none, as when a person created it.
	Controller *metav1.OwnerReference
}

func (e *ForeignError) Error() string {
	if e.Controller == nil {
		return fmt.Sprintf("%s %s already exists and has no owner; delete it or use another name", e.Kind, e.Name)
	}
	return fmt.Sprintf("%s %s is controlled by %s %s", e.Kind, e.Name, e.Controller.Kind, e.Controller.Name)
}

// belongsTo reports whether owner may write stored. A restore from backup drops
// owner references, so an object without a controller is recognised by its labels.
func belongsTo(owner, stored client.Object, labels map[string]string) bool {
	if controller := metav1.GetControllerOfNoCopy(stored); controller != nil {
		return controller.UID == owner.GetUID()
	}
	named := false
	for key, value := range labels {
		// These two say nothing about whose it is.
		if key == ManagedByLabel || key == ComponentLabel {
			continue
		}
		if stored.GetLabels()[key] != value {
			return false
		}
		named = true
	}
	return named
}
