package eventobserver

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	applymetav1 "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/client-go/metadata"

	"github.com/fleetgate/fleetgate/controllers/observe"
	"github.com/fleetgate/fleetgate/crds/fleetgate/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/events/dispatch"
	"github.com/fleetgate/fleetgate/internal/events/match"
)

const (
	fieldManager = "fleetgate-events"
	// maxAnnotationBytes leaves most of an object's 256 KiB of annotations to others.
	maxAnnotationBytes = 32 << 10
)

// annotator delivers matches by applying one annotation to the primary.
type annotator struct {
	client metadata.Interface
}

type annotationPatch struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        *applymetav1.ObjectMetaApplyConfiguration `json:"metadata"`
}

func (a annotator) Update(ctx context.Context, kind match.Kind, primary *metav1.PartialObjectMetadata, news dispatch.News) error {
	// An annotation that somebody has garbled counts as empty, and is replaced.
	stored, _ := observe.FromAnnotation(primary)
	fresh := news(stored)
	if len(fresh) == 0 {
		return nil
	}
	value, err := encode(stored, fresh)
	if err != nil {
		return err
	}
	patch, err := json.Marshal(annotationPatch{
		TypeMeta: metav1.TypeMeta{APIVersion: kind.Resource.GroupVersion().String(), Kind: kind.Name},
		Metadata: applymetav1.ObjectMeta().
			WithName(primary.Name).
			// Without the UID, apply would bring back a primary that was just deleted.
			WithUID(primary.UID).
			WithResourceVersion(primary.ResourceVersion).
			WithAnnotations(map[string]string{v1alpha1.EventsAnnotation: value}),
	})
	if err != nil {
		return err
	}
	_, err = a.client.Resource(kind.Resource).Namespace(primary.Namespace).
		Patch(ctx, primary.Name, types.ApplyPatchType, patch, metav1.PatchOptions{FieldManager: fieldManager, Force: new(true)})
	return err
}

// encode returns the annotation's value: the fresh matches, and as many of the
// stored ones as there is room for, the most recent first.
func encode(stored, fresh v1alpha1.ObservedEvents) (string, error) {
	kept := map[string]json.RawMessage{}
	room := maxAnnotationBytes - len("{}")
	for _, events := range []v1alpha1.ObservedEvents{fresh, stored} {
		for _, name := range mostRecentFirst(events) {
			if kept[name] != nil {
				continue
			}
			value, err := json.Marshal(events[name])
			if err != nil {
				return "", err
			}
			key, err := json.Marshal(name)
			if err != nil {
				return "", err
			}
			if room -= len(key) + len(value) + len(":,"); room >= 0 {
				kept[name] = value
			}
		}
	}
	text, err := json.Marshal(kept)
	return string(text), err
}

func mostRecentFirst(events v1alpha1.ObservedEvents) []string {
	return slices.SortedFunc(maps.Keys(events), func(a, b string) int {
		return cmp.Or(events[b].Time.Compare(events[a].Time.Time), cmp.Compare(a, b))
	})
}
