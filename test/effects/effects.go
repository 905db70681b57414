// Package effects proves that no field of a spec is silently ignored. It walks
// a kind's schema and tries two values in each field: either what a reconciler
// renders differs, or admission warns that the field is not acted on.
package effects

import (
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
	// Scenarios each hold at most one object of a kind. A field needs an effect in one of them.
	Scenarios []Objects
	// Render returns all that the reconciler makes of the objects.
	Render func(Objects) any
}

// Check walks the spec of kind. It leaves out the fields at or below the paths
// in elsewhere, which must have no effect on Render.
func (w Walk) Check(t *testing.T, kind string, elsewhere ...string) {
	t.Helper()
	scheme := runtime.NewScheme()
	require.NoError(t, crds.AddToScheme(scheme))

	unused := slices.Clone(elsewhere)
	for _, leaf := range leaves([]string{"spec"}, specSchema(t, kind)) {
		path := leaf.String()
		covers := func(prefix string) bool { return within(path, prefix) }
		unused = slices.DeleteFunc(unused, covers)

		effect, alwaysWarned := w.try(t, scheme, kind, leaf)
		if slices.ContainsFunc(elsewhere, covers) {
			assert.False(t, effect, "%s %s has an effect, so it needs no exception", kind, path)
		} else {
			assert.True(t, effect || alwaysWarned, "%s %s has no effect and gets no warning", kind, path)
		}
	}
	assert.Empty(t, unused, "%s has no such fields", kind)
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

func specSchema(t *testing.T, kind string) apiextensionsv1.JSONSchemaProps {
	t.Helper()
	definitions, err := crds.Definitions()
	require.NoError(t, err)
	i := slices.IndexFunc(definitions, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Spec.Names.Kind == kind })
	require.GreaterOrEqual(t, i, 0, "no CRD has the kind %s", kind)
	return definitions[i].Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
}
