// Package effects proves that no field of a spec is silently ignored. It walks
// a kind's schema and tries two values in each field: either what a reconciler
// renders differs, or admission warns that the field is not acted on.
package effects

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fleetgate/fleetgate/crds"
	policy "github.com/fleetgate/fleetgate/internal/policy/cluster"
)

// Walk is the test of one reconciler.
type Walk struct {
	Actor Actor
	// Scenarios each hold at most one object of a kind. A field needs an effect in one of them.
	Scenarios []Objects
	// Render returns all that the reconciler makes of the objects.
	Render func(Objects) any
}

// Run walks every field that is left to the reconciler, in whichever kind.
func (w Walk) Run(t *testing.T) {
	t.Helper()
	scheme := runtime.NewScheme()
	require.NoError(t, crds.AddToScheme(scheme))
	definitions, err := crds.Definitions()
	require.NoError(t, err)

	for _, crd := range definitions {
		kind := crd.Spec.Names.Kind
		if slices.Contains(slices.Collect(maps.Values(actors[kind])), w.Actor) {
			t.Run(kind, func(t *testing.T) {
				t.Parallel()
				w.check(t, scheme, kind, crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"])
			})
		}
	}
}

func (w Walk) check(t *testing.T, scheme *runtime.Scheme, kind string, spec apiextensionsv1.JSONSchemaProps) {
	t.Helper()
	unused := maps.Clone(actors[kind])
	for _, field := range leaves([]string{"spec"}, spec) {
		actor, path := actorOf(kind, field.String())
		delete(unused, path)
		switch w.Actor {
		case actor:
			effect, alwaysWarned := w.try(t, scheme, kind, field)
			assert.True(t, effect || alwaysWarned, "%s has no effect and gets no warning", field)
		case actors[kind]["spec"]:
			effect, _ := w.try(t, scheme, kind, field)
			assert.False(t, effect, "%s has an effect here, yet it is left to %s", field, actor)
		}
	}
	assert.Empty(t, unused, "the schema has no such fields")
}

func (w Walk) try(t *testing.T, scheme *runtime.Scheme, kind string, field leaf) (effect, alwaysWarned bool) {
	t.Helper()
	tried, warnings := 0, 0
	for _, scenario := range w.Scenarios {
		i := slices.IndexFunc(scenario, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == kind })
		if i < 0 {
			continue
		}
		first, second := slices.Clone(scenario), slices.Clone(scenario)
		first[i], second[i] = field.setIn(scenario[i], field.values[0]), field.setIn(scenario[i], field.values[1])

		warned := isWarnedAbout(t, scheme, second[i], field.String())
		effect = !reflect.DeepEqual(w.Render(first), w.Render(second))
		assert.False(t, warned && effect, "%s %s has an effect, yet a warning says that it has none", kind, field)
		if effect {
			return true, false
		}
		tried++
		if warned {
			warnings++
		}
	}
	return false, tried > 0 && warnings == tried
}

func isWarnedAbout(t *testing.T, scheme *runtime.Scheme, obj *unstructured.Unstructured, path string) bool {
	t.Helper()
	typed, err := scheme.New(obj.GroupVersionKind())
	require.NoError(t, err)
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed))
	return slices.ContainsFunc(policy.NotActedOn(typed), func(idle policy.Problem) bool { return within(path, idle.Field) })
}

func within(path, prefix string) bool {
	return strings.HasPrefix(path+".", prefix+".")
}
