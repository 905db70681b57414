package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
)

// Exploration describes a state space: an object to start from, the values
// that some of its fields may take, and what must hold whatever is written.
type Exploration struct {
	given      []*unstructured.Unstructured
	start      *unstructured.Unstructured
	cleanup    map[string]any
	fields     *fieldTree
	invariants []invariant
	// goal and label are nil if the file has none.
	goal, label *expression
}

type invariant struct {
	name string
	// overSteps is set if holds reads oldSelf as well as self.
	overSteps bool
	holds     *expression
}

// LoadExploration reads an exploration from a YAML file.
func LoadExploration(path string) (*Exploration, error) {
	var x *Exploration
	if err := decodeDocuments(path, func(d *decoder, node *yaml.Node) {
		if x != nil {
			d.failf(node, "a file holds one exploration")
		}
		x = d.exploration(node)
	}); err != nil {
		return nil, err
	}
	if x == nil {
		return nil, fmt.Errorf("%s is empty", path)
	}
	return x, nil
}

// Invariants names what must hold.
func (x *Exploration) Invariants() []string {
	names := make([]string, len(x.invariants))
	for i, inv := range x.invariants {
		names[i] = inv.name
	}
	return names
}

func (d *decoder) exploration(node *yaml.Node) *Exploration {
	fields := d.fields(node, "an exploration", "given", "start", "cleanup", "fields", "invariants", "goal", "label", "anchors")
	if d.require(node, "an exploration", fields, "start", "fields"); d.err != nil {
		return nil
	}
	x := &Exploration{
		given:   overlay(nil, d.objects(fields["given"], "given")),
		start:   d.object(fields["start"], "start"),
		cleanup: d.mapping(fields["cleanup"], "cleanup"),
		fields:  d.fieldTree(fields["fields"]),
		goal:    d.expression(fields["goal"], "goal", false),
		label:   d.expression(fields["label"], "label", false),
	}
	for _, item := range d.list(fields["invariants"], "invariants") {
		keys := d.fields(item, "an invariant", "name", "state", "step")
		if keys["name"] == nil || (keys["state"] == nil) == (keys["step"] == nil) {
			d.failf(item, "an invariant needs a name, and either state or step")
		}
		inv := invariant{name: d.text(keys["name"], "name"), overSteps: keys["step"] != nil}
		if inv.holds = d.expression(keys["state"], "state", false); inv.overSteps {
			inv.holds = d.expression(keys["step"], "step", true)
		}
		if slices.ContainsFunc(x.invariants, func(other invariant) bool { return other.name == inv.name }) {
			d.failf(item, "another invariant is also named %q", inv.name)
		}
		x.invariants = append(x.invariants, inv)
	}
	return x
}

func (d *decoder) fieldTree(node *yaml.Node) *fieldTree {
	root := &fieldTree{}
	for _, e := range d.entries(node, "fields") {
		path := splitPath(e.name)
		if slices.Contains([]string{"apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace"}, strings.Join(path, ".")) {
			d.failf(e.key, "%s is part of the object's identity and cannot vary", e.name)
		}
		if slices.Contains(path, "") || strings.ContainsAny(e.name, "[]") {
			d.failf(e.key, "%q is not a path of fields; to vary a list, give whole lists as values", e.name)
		}
		var values []any
		for _, item := range d.list(e.value, "the values of "+e.name) {
			values = append(values, d.value(item))
		}
		if len(values) == 0 {
			d.failf(e.key, "%s has no values", e.name)
		}
		if !root.add(path, values) {
			d.failf(e.key, "%s overlaps another field", e.name)
		}
	}
	if len(root.children) == 0 {
		d.failf(node, "fields is empty")
	}
	if root.combinations() > maxMoves {
		d.failf(node, "the values combine into more than %d writes from each state; list fewer", maxMoves)
	}
	return root
}

// splitPath reads a dotted path, or a JSON pointer for keys that hold a dot.
func splitPath(path string) []string {
	pointer, ok := strings.CutPrefix(path, "/")
	if !ok {
		return strings.Split(path, ".")
	}
	steps := strings.Split(pointer, "/")
	for i, step := range steps {
		steps[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
	}
	return steps
}

// expression is CEL over one state, or over a step.
type expression struct {
	Position
	source  string
	program cel.Program
}

var stateEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv().Extend(cel.Variable("self", cel.DynType))
})

func (d *decoder) expression(node *yaml.Node, what string, overSteps bool) *expression {
	if node == nil {
		return nil
	}
	if tag := resolve(node).Tag; strings.HasPrefix(tag, "!") && !strings.HasPrefix(tag, "!!") {
		d.failf(node, "%s starts with !, which YAML reads as a tag; quote it", what)
	}
	source := d.text(node, what)
	program, err := compileExpression(source, overSteps)
	if err != nil {
		d.failf(node, "%s: %v", what, err)
	}
	return &expression{d.position(node), source, program}
}

func compileExpression(source string, overSteps bool) (cel.Program, error) {
	env, err := stateEnvironment()
	if err == nil && overSteps {
		env, err = env.Extend(cel.Variable("oldSelf", cel.DynType))
	}
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(source)
	if err := issues.Err(); err != nil {
		return nil, err
	}
	return env.Program(checked, cel.CostLimit(celconfig.PerCallLimit), cel.InterruptCheckFrequency(celconfig.CheckFrequency))
}

// evaluate runs an expression on an object; old may be nil.
func evaluate[T bool | string](ctx context.Context, e *expression, object, old *unstructured.Unstructured) (T, error) {
	variables := map[string]any{"self": object.Object}
	if old != nil {
		variables["oldSelf"] = old.Object
	}
	var result T
	value, _, err := e.program.ContextEval(ctx, variables)
	if err != nil {
		return result, fmt.Errorf("%s: %w, where self is %s", e.Position, err, compact(essence(object)))
	}
	result, ok := value.Value().(T)
	if !ok {
		return result, fmt.Errorf("%s: the expression gives a %s, not a %T", e.Position, value.Type().TypeName(), result)
	}
	return result, nil
}

// essence is an object without what the server changes on every write.
func essence(object *unstructured.Unstructured) map[string]any {
	content := runtime.DeepCopyJSON(object.Object)
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(content, "metadata", field)
	}
	return content
}
