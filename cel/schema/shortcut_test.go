package schema

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime"
)

// varied has each feature that the quick paths handle, or must hand over.
const varied = `
type: object
x-kubernetes-validations: [{rule: "true"}, {rule: "true", optionalOldSelf: true}]
properties:
  s: {type: string, minLength: 1, maxLength: 3, pattern: "^[a-zé]+$"}
  e: {type: string, enum: [a, b], default: a}
  i: {type: integer, format: int32, minimum: 0, maximum: 2, exclusiveMaximum: true}
  f: {type: number, maximum: 2}
  b: {type: boolean, nullable: true}
  d: {type: string, format: duration}
  u: {x-kubernetes-int-or-string: true}
  a-b: {type: string}
  namespace: {type: string}
  set: {type: array, maxItems: 2, x-kubernetes-list-type: set, items: {type: string, default: a}}
  m: {type: object, maxProperties: 2, additionalProperties: {type: integer}}
  free: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {o: {type: object}}}
  o:
    type: object
    properties: {s: {type: string}, i: {type: integer}}
    oneOf: [{required: [s]}, {required: [i]}]
  l:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [s]
    items: {type: object, required: [s], properties: {s: {type: string}, i: {type: integer, default: 1}}}
`

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...any) any { return choices[g.IntN(len(choices))] }

// value mostly follows the schema.
func (g generator) value(n *node) any {
	if g.IntN(40) == 0 {
		return g.pick(nil, "a", int64(1), int64(1)<<40, 1.5, true, []any{map[string]any{"x": nil}}, map[string]any{"x": "a"})
	}
	switch {
	case n.Type == "object":
		fields := map[string]any{}
		for _, name := range strings.Fields("s e i f b d u a-b namespace set m free o l") {
			if child := n.field(name); child != nil && g.IntN(len(n.location)+3) <= len(n.location) && (n.values == nil || len(fields) < 2) {
				fields[name] = g.value(child)
			}
		}
		return fields
	case n.Type == "array":
		items := make([]any, g.IntN(4))
		for i := range items {
			items[i] = g.value(n.items)
		}
		return items
	case n.Type == "boolean":
		return g.pick(true, false)
	case n.Type == "string", n.XIntOrString && g.IntN(2) == 0:
		return g.pick("a", "a", "b", "b", "ééé", "", "1s", strings.Repeat("ab", 100))
	}
	return g.pick(int64(0), int64(1), int64(1), int64(2), int64(-1))
}

// expression makes up a rule of one type: Bool, Int, String or List.
func (g generator) expression(kind string, depth int) string {
	leaves := map[string]string{
		"Bool": "true;self.b;has(self.s);has(self.b);has(self.o.s);has(self.d);has(self.m.s);has(oldSelf.l);self.?o.i.hasValue();" +
			"self.u == 1;self.u == 'a';self.?s == oldSelf.?s;self.o == oldSelf.o;self.f > 1.0;self.m.all(k, self.m[k] > 0);self.m.exists(k, k == 's');" +
			"duration(self.?s.orValue('2s')) > duration('1s');duration(self.?namespace.orValue('0s')) == duration('1000ms');self.d <= duration('1s')",
		"Int":    "0;1;2;self.i;self.?i.orValue(1);self.o.i;self.m['s'];self.m[?'e'].orValue(0);self.l[0].i;size(self.m);oldSelf.?o.?i.orValue(2)",
		"String": "'a';'';self.e;self.?s.orValue('b');self.a__dash__b;self.__namespace__;self.namespace;oldSelf.?s.value();self.set[?1].orValue('a')",
		"List":   "['a', 'b'];self.set;self.?set.orValue([]);self.l.map(x, x.s);self.?l.orValue([]).filter(x, x.i == 1).map(self, self.s)",
	}
	branches := map[string]string{
		"Bool": "!(Bool);(Bool && Bool);(Bool || Bool);(Bool || Bool);(Bool ? Bool : Bool);(Int == Int);(Int < Int);(Int <= Int);(Int > Int);(Int >= Int);" +
			"(String != String);(String in List);(String in self.m);String.startsWith(String);String.endsWith(String);String.contains(String);" +
			"String.matches('^(ab)+$');List.all(x, x == String);List.exists(x, List.exists_one(y, x == y))",
		"Int":    "(Int + Int);size(String);List.size();(Bool ? Int : Int)",
		"String": "(String + String);List[Int]",
		"List":   "(List + List);List.filter(x, Bool);[String]",
	}
	forms := strings.Split(branches[kind], ";")
	if depth == 0 || kind != "Bool" && g.IntN(3) > 0 {
		forms = strings.Split(leaves[kind], ";")
	}
	form := forms[g.IntN(len(forms))]
	for _, hole := range []string{"Bool", "Int", "String", "List"} {
		for strings.Contains(form, hole) {
			form = strings.Replace(form, hole, g.expression(hole, depth-1), 1)
		}
	}
	return form
}

func TestShortcutsAgreeWithCEL(t *testing.T) {
	base, g := compiled(t, varied), generator{rand.New(rand.NewPCG(1, 1))}
	decided := map[bool]int{}
	for range 600 {
		expression, index := g.expression("Bool", g.IntN(4)), g.IntN(2)
		optional := index == 1
		s, err := base.WithRule("", index, expression)
		if optional && err != nil {
			// An optional oldSelf does not fit every expression.
			continue
		}
		require.NoError(t, err, expression)
		quick := s.rules[index].shortcut()
		if quick == nil {
			continue
		}
		for range 60 {
			value, old := g.value(s.root), g.value(s.root)
			if value == nil || old == nil && !optional {
				continue
			}
			var f frame
			holds, ok := quick.evaluate(&f, s.root, value, old, optional)
			if !ok {
				continue
			}
			decided[holds]++
			slow := survey{rules: s.rules, seen: make([]sighting, len(s.rules))}
			slow.evaluateInCEL(t.Context(), index, value, old)
			about := fmt.Sprint(expression, "\n", value, "\n", old)
			require.Equal(t, slow.seen[index].held, holds, about)
			require.GreaterOrEqual(t, f.cost, slow.cost, about)
		}
	}
	assert.Greater(t, min(decided[true], decided[false]), 2000, "too few values reached the shortcuts")
}

func TestWalksAgreeWithTheLibraries(t *testing.T) {
	s, g := compiled(t, varied), generator{rand.New(rand.NewPCG(2, 2))}
	fitting := 0
	for range 5000 {
		value := g.value(s.root)
		want := runtime.DeepCopyJSONValue(value)
		about := fmt.Sprint(value)

		var unknown []string
		for _, field := range s.UnknownFields(nil, value) {
			unknown = append(unknown, field.Path)
		}
		require.ElementsMatch(t, pruning.PruneWithOptions(want, s.structural, false, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}), unknown, about)

		s.Prune(value)
		s.Default(value)
		defaulting.PruneNonNullableNullsWithoutDefaults(want, s.structural)
		defaulting.Default(want, s.structural)
		require.Equal(t, want, value, about)

		if s.root.fits(value) {
			fitting++
			fields, _ := value.(map[string]any)
			require.Empty(t, s.openAPIErrors(Write{Value: value}), about)
			require.Empty(t, listtype.ValidateListSetsAndMaps(nil, s.structural, fields), about)
		}
	}
	assert.Greater(t, fitting, 300, "too few values took the quick path")
}
