package match

import (
	"cmp"

	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
)

// Kind is a primary kind as the API server serves it.
type Kind struct {
	Resource   schema.GroupVersionResource
	Name       string
	Namespaced bool
}

// Target is one primary or, without a Name, all primaries in Namespace. An
// empty Namespace is the whole cluster.
type Target struct {
	Namespace, Name string
}

// Route returns the primaries that a matching event reaches. The event's
// writer chooses its labels and owners, so those never lead out of its namespace.
func Route(declaration *v1alpha1.EventDeclaration, kind Kind, event *eventsv1.Event) Target {
	target := route(declaration, kind, event)
	if !kind.Namespaced {
		target.Namespace = ""
	}
	return target
}

func route(declaration *v1alpha1.EventDeclaration, kind Kind, event *eventsv1.Event) Target {
	if key := declaration.KeyFrom; key != nil {
		if name := event.Labels[key.Label]; name != "" {
			return Target{Namespace: event.Namespace, Name: name}
		}
		if key.Name != "" {
			return Target{Namespace: cmp.Or(string(key.Namespace), event.Namespace), Name: key.Name}
		}
	}
	for _, owner := range event.OwnerReferences {
		// Any version of the kind names the same object.
		ownerKind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind)
		if ownerKind.Group == kind.Resource.Group && ownerKind.Kind == kind.Name {
			return Target{Namespace: event.Namespace, Name: owner.Name}
		}
	}
	if declaration.Namespace != "" {
		return Target{}
	}
	return Target{Namespace: event.Namespace}
}
