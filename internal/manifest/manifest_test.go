package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func thing(name string) string {
	return "apiVersion: v1\nkind: Thing\nmetadata:\n  name: " + name + "\n"
}

func jsonThing(name string) string {
	return "{\n\t\"apiVersion\": \"v1\", \"kind\": \"Thing\",\n\t\"metadata\": {\"name\": \"" + name + "\"}}\n"
}

func documents(t testing.TB, text string) []Document {
	t.Helper()
	var all []Document
	for document, err := range FromBytes("f", []byte(text)).Documents() {
		require.NoError(t, err)
		all = append(all, document)
	}
	return all
}

func TestReadsAsKubectl(t *testing.T) {
	two := thing("a") + "---\n" + thing("b")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(two)
		require.NoError(t, err)
		return text
	}
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
	}

	for name, tc := range map[string]struct{ text, want string }{
		"two documents":               {two, "1 a; 6 b"},
		"UTF-8 mark":                  {"\xef\xbb\xbf" + two, "1 a; 6 b"},
		"UTF-16LE":                    {utf16(unicode.LittleEndian), "1 a; 6 b"},
		"UTF-16BE":                    {utf16(unicode.BigEndian), "1 a; 6 b"},
		"CRLF":                        {strings.ReplaceAll(two, "\n", "\r\n"), "1 a; 6 b"},
		"no last newline":             {strings.TrimSpace(two), "1 a; 6 b"},
		"comment after a separator":   {"--- # one\n" + thing("a"), "2 a"},
		"comments alone":              {"---\n# Source: empty\n---\n\n# Source: a\n" + thing("a") + "---\n", "6 a"},
		"separator in a block scalar": {thing("a") + "text: |\n  ---\n  more\n", "1 a"},
		"List":                        {"kind: List\napiVersion: v1\nitems:\n- {apiVersion: v1, kind: T, metadata: {name: a}}\n- 7\n", "4 a; f:5: not a Kubernetes object"},
		"typed list":                  {"kind: ThingList\napiVersion: v1\nitems:\n- metadata: {name: a}\n", "4 a"},
		"empty List":                  {"kind: List\napiVersion: v1\nitems: []\n", ""},
		"JSON stream":                 {jsonThing("a") + jsonThing("b"), "1 a; 4 b"},
		"merge key overridden":        {"apiVersion: v1\nkind: T\nx: &x {name: b}\nmetadata:\n  <<: *x\n  name: a\n", "1 a"},

		"broken in the middle": {thing("a") + "---\nkind: T\n  b: 1\n---\n" + thing("c"), "1 a; f:7: cannot parse the document: mapping values are not allowed in this context; 9 c"},
		"text after separator": {"--- kind: T\n---\n" + thing("a"), "f:1: invalid document separator: only a comment may follow ---; 3 a"},
		"CR alone":             {strings.ReplaceAll(two, "\n", "\r"), "f:1: lines end in CR alone"},
		"no kind":              {"apiVersion: v1\n", "f:1: kind is not set"},
		"duplicate key":        {thing("a") + "  name: b\n", `f:5: duplicate field "metadata.name"`},
		"duplicate in JSON":    {`{"apiVersion": "v1", "kind": "T", "kind": "U"}`, `f:1: duplicate field "kind"`},
		"duplicate in a List":  {"kind: List\nitems:\n- apiVersion: v1\n  kind: T\n  kind: U\n", `f:5: duplicate field "kind"`},
		"too deep":             {thing("a") + "x: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "f:5: " + tooDeep},
		"far too deep":         {"x: " + strings.Repeat("[", 100_000), "f:1: " + tooDeep},
		"too deep in JSON":     {strings.Repeat(`{"a":`, 300) + "1" + strings.Repeat("}", 300), "f:1: " + tooDeep},
		"alias bomb":           {bomb, "f:5: the document's aliases expand past the limit of 100000 values"},
		"large object":         {thing("a") + "x: " + strings.Repeat("x", MaxObjectBytes), "f:1: the object is larger than"},
		"large document":       {strings.Repeat("x", MaxDocumentBytes+1) + "\n---\n" + thing("a"), "f:1: the document is larger than the limit of 32 MiB; 3 a"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, d := range documents(t, tc.text) {
				if err := d.Err(); err != nil {
					got = append(got, err.Error())
				} else {
					got = append(got, fmt.Sprint(d.Line, " ", d.Object.GetName()))
				}
			}
			assert.Contains(t, strings.Join(got, "; "), tc.want)
			assert.Len(t, got, len(strings.FieldsFunc(tc.want, func(r rune) bool { return r == ';' })))
		})
	}
}

func TestNumbersArriveAsTheServerGetsThem(t *testing.T) {
	for _, text := range []string{
		"apiVersion: v1\nkind: T\nx: [9007199254740993, 1.0, 1e3, 0.5]",
		`{"apiVersion": "v1", "kind": "T", "x": [9007199254740993, 1.0, 1e3, 0.5]}`,
	} {
		assert.Equal(t, []any{int64(9007199254740993), int64(1), int64(1000), 0.5}, documents(t, text)[0].Object.Object["x"])
	}
}

func TestLocate(t *testing.T) {
	d := documents(t, "---\n"+thing("a")+"  labels:\n    a.b/c: x\nspec:\n  list:\n  - a: 1\n  - a: 2\n    on: 3\n")[0]
	for field, line := range map[string]int{
		"": 2, "metadata.name": 5, "metadata.labels[a.b/c]": 7, "metadata.labels.a.b/c": 7,
		"spec.list[1].a": 11, "spec.list[1].true": 12, "spec.list[7]": 9, "spec.missing.deeper": 8,
	} {
		assert.Equal(t, line, d.Locate(field).Line, field)
	}
	assert.Equal(t, Position{Line: 5, Column: 3, Text: "  name: a"}, d.Locate("metadata.name"))
}

func TestDirectories(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"b.yml": thing("b"), "a/deep.json": jsonThing("a"), "README.md": "# no", ".git/x.yaml": thing("hidden"),
		"kustomization.yaml": "resources: [b.yml]", "values.yaml": "replicas: 1", "tsconfig.json": "{ // comment\n\"a\": [}",
		"chart/Chart.yaml": "apiVersion: v2\nname: c", "chart/templates/t.yaml": "kind: {{ .Kind }}",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	long := thing("c") + strings.Repeat("# too much to hold in memory\n", 300_000)
	objects, err := Load([]string{dir, filepath.Join(dir, "b.yml"), "-"}, strings.NewReader(long))
	require.NoError(t, err)
	var names []string
	for _, object := range objects {
		names = append(names, object.GetName())
	}
	assert.Equal(t, []string{"a", "b", "c"}, names)

	_, err = Load([]string{filepath.Join(dir, "values.yaml")}, nil)
	require.ErrorContains(t, err, "values.yaml:1: apiVersion is not set")
	_, err = Load([]string{filepath.Join(dir, "absent")}, nil)
	require.ErrorIs(t, err, os.ErrNotExist)
}
