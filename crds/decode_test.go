package crds_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fleetgate/fleetgate/cel/schema"
	"github.com/fleetgate/fleetgate/crds"
)

// One stored object that Go cannot decode would stall the informer of every tenant.
// Each value is tried in every leaf of every kind.
func FuzzWhatTheSchemaAdmitsDecodes(f *testing.F) {
	for _, value := range []string{
		`null`, `true`, `[]`, `{}`, `{"a": [1]}`, `""`, `"text"`,
		`0`, `-1`, `1.0`, `1.5`, `1e3`, `1e18`, `1e19`, `1e30`, `-1e30`,
		`2147483648`, `-2147483649`, `9007199254740993`, `9223372036854775807`, `9223372036854775808`,
		`"1Gi"`, `"1e1.5"`, `"1e99999999999"`, `"1Ki1"`, `"+.e1"`, `"."`, `"1K"`, `"1ni"`,
		`"4h"`, `"1d"`, `"9999999999h"`, `"1h1h"`, `"1 hour"`, `"-1s"`,
		`"2026-01-02T03:04:05Z"`, `"2026-01-02t03:04:05z"`, `"2026-02-30T00:00:00Z"`, `"2026-01-02T03:04:60Z"`,
		`"2026-01-02T24:00:00Z"`, `"2026-01-02T03:04:05+99:99"`, `"2026-01-02T03:04:05,1Z"`, `"2026-01-02"`,
	} {
		f.Add(value)
	}
	scheme := runtime.NewScheme()
	require.NoError(f, crds.AddToScheme(scheme))
	groups := leavesBySchema(f)

	f.Fuzz(func(t *testing.T, text string) {
		var value any
		if utiljson.Unmarshal([]byte(text), &value) != nil {
			return
		}
		for _, group := range groups {
			if len(group.schema.Validate(t.Context(), nil, map[string]any{"leaf": value}, nil)) > 0 {
				continue
			}
			for _, leaf := range group.leaves {
				stored, err := json.Marshal(nested(leaf.path, value))
				require.NoError(t, err)
				object, err := scheme.New(leaf.kind)
				require.NoError(t, err)
				assert.NoError(t, utiljson.Unmarshal(stored, object), "%s admits %s", leaf, text)
			}
		}
	})
}

type leafGroup struct {
	schema *schema.Schema
	leaves []node
}

func leavesBySchema(t testing.TB) map[string]*leafGroup {
	groups := map[string]*leafGroup{}
	for _, n := range allNodes(t) {
		// The server itself decodes what is common to all kinds.
		if len(n.children()) > 0 || slices.Contains([]string{"apiVersion", "kind", "metadata"}, n.path[0]) {
			continue
		}
		n.Description = ""
		key, err := json.Marshal(n.JSONSchemaProps)
		require.NoError(t, err)
		if groups[string(key)] == nil {
			compiled, err := schema.Compile(&apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{"leaf": *n.JSONSchemaProps}})
			require.NoError(t, err)
			groups[string(key)] = &leafGroup{schema: compiled}
		}
		groups[string(key)].leaves = append(groups[string(key)].leaves, n)
	}
	return groups
}

func nested(path []string, value any) any {
	for _, step := range slices.Backward(path) {
		if step == anyItem {
			value = []any{value}
		} else {
			value = map[string]any{step: value}
		}
	}
	return value
}
