package policy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetgate/fleetgate/internal/policy"
)

func TestCheckSize(t *testing.T) {
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	assert.NoError(t, policy.CheckSize(nested(32), 64))
	assert.EqualError(t, policy.CheckSize(nested(32), 63), "has 64 bytes, and the limit is 63")
	assert.EqualError(t, policy.CheckSize(nested(33), 100), "nests deeper than the limit of 32 levels")
	assert.NoError(t, policy.CheckSize([]byte(`"\"`+string(nested(40))+`"`), 100), "brackets in a string do not nest")
	assert.Error(t, policy.CheckSize([]byte(`["\\",`+string(nested(40))+`]`), 100), "an escaped backslash does not hide the end of a string")
}
