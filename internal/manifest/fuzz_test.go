package manifest

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const everyday = `# a comment
apiVersion: v1
kind: Thing # another
metadata:
  labels: {a: b, "c": [1, -2, 'x y']}
spec:
  empty:
  list:
  - name: a
    port: 80
    nested:
      - 10s
      - []
  - "*.example.com"
  url: https://example.com/a#b
  version: 8.9.0
  notes:
  - text: |+
      one

      # two
    folded: a long
      line
    quoted: "a\tb
      c"
  enabled: yes
`

// agreesWithKubectl reports whether the quick parser took the text.
func agreesWithKubectl(t *testing.T, text string) bool {
	t.Helper()
	if got, ok := parsePlain([]byte(text)); ok {
		want, err := parseAsKubectl([]byte(text))
		require.NoError(t, err, text)
		require.Equal(t, want, got, text)
	}
	got, ok := parseSimple(text)
	if ok {
		want, duplicates, fault := (&Chunk{text: []byte(text), line: 1}).parseYAML()
		require.Nil(t, fault, text)
		require.Empty(t, duplicates, text)
		require.Equal(t, want, got, text)
	}
	return ok
}

func FuzzDocuments(f *testing.F) {
	for _, seed := range []string{everyday, thing("a") + "---\n" + jsonThing("b"), "a: &a [*a]\n<<: *a", "kind: List\nitems: [{}]", "\xff\xfea\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		agreesWithKubectl(t, text)
		for _, d := range documents(t, text) {
			assert.True(t, d.Object != nil || len(d.Faults) > 0 || d.Foreign)
			assert.Positive(t, d.Locate("spec.list[0].name").Line)
		}
	})
}

func TestSimpleParserAgreesWithKubectl(t *testing.T) {
	require.True(t, agreesWithKubectl(t, everyday))

	pieces := strings.Split(`-|- |:|: | |  |#| #|,|[|]|{|}|"|'|\|?|&a|*a|!|>|%|@|~|.|0|0x|1_0|e3|1:2|on|null|<<|=|---|...|2001-01-01|name: b`, "|")
	pieces = append(pieces, "|", "\n", "\n  ", "\n    ", "\n  - ", "")
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range 10_000 {
		text := everyday
		for range 1 + random.IntN(2) {
			at := random.IntN(len(text) - 4)
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[at+random.IntN(4):]
		}
		if agreesWithKubectl(t, text) {
			taken++
		}
	}
	assert.Greater(t, taken, 1000, "too few texts reached the quick parser")
}

func TestOurCRDsTakeTheQuickParser(t *testing.T) {
	text, err := os.ReadFile("../../crds/manifests/fleet.camunda.io_camundaclusterclaims.yaml")
	require.NoError(t, err)
	assert.True(t, agreesWithKubectl(t, strings.TrimPrefix(string(text), "---\n")))
}
