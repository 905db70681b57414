package suite

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestJSONSchemaHasTheKeysThatLoadAccepts(t *testing.T) {
	var schema map[string]any
	require.NoError(t, json.Unmarshal([]byte(JSONSchema), &schema))
	for pointer, keys := range map[string][]string{
		"/properties":                          fileKeys,
		"/properties/excuses/items/properties": excuseKeys,
		"/definitions/case/properties":         slices.Concat(caseKeys, stepKeys),
		"/definitions/step/properties":         stepKeys,
		"/definitions/refusal/properties":      refusalKeys,

		"/definitions/step/properties/delete/properties":                  deleteKeys,
		"/definitions/step/properties/as/properties":                      userKeys,
		"/definitions/step/properties/as/properties/can/items/properties": permissionKeys,
	} {
		properties, _, err := unstructured.NestedMap(schema, splitPath(pointer)...)
		require.NoError(t, err)
		assert.ElementsMatch(t, keys, slices.Collect(maps.Keys(properties)), pointer)
	}
}
