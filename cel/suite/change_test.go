package suite

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChanges(t *testing.T) {
	for expression, want := range map[string][]change{
		"!has(self.a) || self.b && self.c": {
			{"drop !has(self.a)", "self.b && self.c"},
			{"drop self.b && self.c", "!has(self.a)"},
			{"swap || for && after !has(self.a)", "!has(self.a) && self.b && self.c"},
			{"drop the ! of !has(self.a)", "has(self.a) || self.b && self.c"},
			{"drop self.b", "!has(self.a) || self.c"},
			{"drop self.c", "!has(self.a) || self.b"},
			{"swap && for || after self.b", "!has(self.a) || self.b || self.c"},
		},
		"a && b && c": {
			{"drop a", "b && c"},
			{"drop b", "a && c"},
			{"drop c", "a && b"},
			{"swap && for || after a", "a || b || c"},
		},
		"size(self) <= 40": {
			{"move 40 to 39 in size(self) <= 40", "size(self) <= 39"},
			{"move 40 to 41 in size(self) <= 40", "size(self) <= 41"},
		},
		"self.all(x, x.min < x.max)": {
			{"swap all for exists after self", "self.exists(x, x.min < x.max)"},
			{"swap < for <= after x.min", "self.all(x, x.min <= x.max)"},
		},
		"self.?a.orValue('') in ['x', ?self.?b]": {
			{`drop member "x"`, `self.?a.orValue("") in [?self.?b]`},
			{"drop member self.?b", `self.?a.orValue("") in ["x"]`},
		},
		"f(a ? b : c)": {
			{"take a as true", "f(b)"},
			{"take a as false", "f(c)"},
		},
		"f(a == b, a == c)": {
			{"swap == for != after a", "f(a != b, a == c)"},
			{"swap == for != after a (2)", "f(a == b, a != c)"},
		},
		"self.matches('^a$')": nil,
	} {
		t.Run(expression, func(t *testing.T) {
			got, err := changes(expression)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
}
