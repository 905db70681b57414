package spelling

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClosest(t *testing.T) {
	known := []string{"name", "presetRef", "releaseRef", "spec"}
	for word, want := range map[string]string{
		"presetref": "presetRef",
		"preset":    "",
		"presetRfe": "presetRef",
		"nmae":      "name", //nolint:misspell // a misspelling is the input
		"sepc":      "spec",
		"relaseRef": "releaseRef",
		"colour":    "",
		"":          "",
	} {
		assert.Equal(t, want, Closest(word, known), word)
	}
}
