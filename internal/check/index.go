package check

import (
	"cmp"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/internal/manifest"
)

// DefinitionKinds are those whose objects are rules for other objects.
var DefinitionKinds = []string{"CustomResourceDefinition", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"}

// An index says which files hold which kinds. It keeps no object but the
// definitions, so that a kind costs memory only once a check asks for it.
type index struct {
	sources []manifest.Source
	// holders has, by kind, the places in sources. Under "" are those that may hold any.
	holders map[string][]int
	chunks  int
	// definitions are the CRDs, admission policies and bindings.
	definitions []*unstructured.Unstructured
}

func newIndex(sources []manifest.Source) (*index, error) {
	x := &index{sources: sources, holders: map[string][]int{}}
	for i, source := range sources {
		for chunk, err := range source.Chunks() {
			if err != nil {
				return nil, err
			}
			x.chunks++
			kind := chunk.Kind()
			if held := x.holders[kind]; len(held) == 0 || held[len(held)-1] != i {
				x.holders[kind] = append(held, i)
			}
			if slices.Contains(DefinitionKinds, kind) || kind == "" && slices.ContainsFunc(DefinitionKinds, chunk.MayHold) {
				x.addDefinitions(chunk)
			}
		}
	}
	return x, nil
}

func (x *index) addDefinitions(chunk *manifest.Chunk) {
	for _, d := range chunk.Documents() {
		if d.Object == nil {
			continue
		}
		if used, err := new(engine.Config).Add(d.Object); used && err == nil {
			x.definitions = append(x.definitions, d.Object)
		}
	}
}

// documents reads the objects of one kind, in the order of the files.
func (x *index) documents(kind schema.GroupKind) iter.Seq2[manifest.Document, error] {
	holders := slices.Concat(x.holders[kind.Kind], x.holders[""])
	slices.SortFunc(holders, cmp.Compare)
	return func(yield func(manifest.Document, error) bool) {
		for _, i := range slices.Compact(holders) {
			for chunk, err := range x.sources[i].Chunks() {
				if err != nil {
					yield(manifest.Document{}, err)
					return
				}
				if !chunk.MayHold(kind.Kind) {
					continue
				}
				for _, d := range chunk.Documents() {
					if d.Object != nil && d.Object.GroupVersionKind().GroupKind() == kind && !yield(d, nil) {
						return
					}
				}
			}
		}
	}
}
