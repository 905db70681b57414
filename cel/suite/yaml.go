package suite

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fleetgate/fleetgate/internal/spelling"
)

const (
	maxFileBytes = 8 << 20
	// maxValues bounds what the aliases of one file may expand to.
	maxValues = 2_000_000
	maxDepth  = 200
)

// decoder reads YAML nodes strictly. It keeps the first error and returns
// zero values after it, so that its callers need not check each step.
type decoder struct {
	path          string
	values, depth int
	err           error
}

// decodeDocuments calls read for each document of a file that is not empty.
func decodeDocuments(path string, read func(*decoder, *yaml.Node)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return err
	}
	if len(text) > maxFileBytes {
		return fmt.Errorf("%s: larger than %d MiB; split it", path, maxFileBytes>>20)
	}

	d := &decoder{path: path}
	for documents := yaml.NewDecoder(bytes.NewReader(text)); d.err == nil; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return syntaxError(path, text, err)
		}
		if root := document.Content[0]; root.ShortTag() != "!!null" {
			read(d, root)
		}
	}
	return d.err
}

// syntaxError words an error of the parser, which names every line but the first.
func syntaxError(path string, text []byte, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if located, ok := strings.CutPrefix(message, "line "); ok {
		return fmt.Errorf("%s:%s", path, located)
	}
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	if alone := yaml.Unmarshal(firstLine, new(yaml.Node)); alone != nil && alone.Error() == err.Error() {
		return fmt.Errorf("%s:1: %s", path, message)
	}
	return fmt.Errorf("%s: %s", path, message)
}

func (d *decoder) position(node *yaml.Node) Position { return Position{d.path, node.Line} }

func (d *decoder) failf(node *yaml.Node, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s: %s", d.position(node), fmt.Sprintf(format, args...))
	}
}

// enter accounts for one more level of nesting; the caller defers d.leave.
func (d *decoder) enter(node *yaml.Node) bool {
	d.depth++
	d.values++
	if d.depth > maxDepth {
		d.failf(node, "nested deeper than %d levels, or an anchor contains itself", maxDepth)
	}
	if d.values > maxValues {
		d.failf(node, "aliases expand to more than %d values", maxValues)
	}
	return d.err == nil
}

func (d *decoder) leave() { d.depth-- }

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

type entry struct {
	name       string
	key, value *yaml.Node
}

// entries returns the pairs of a mapping, with its merge keys expanded.
func (d *decoder) entries(node *yaml.Node, what string) []entry {
	defer d.leave()
	if !d.enter(node) {
		return nil
	}
	mapping := resolve(node)
	if mapping.Kind != yaml.MappingNode {
		d.failf(node, "%s must be a mapping, such as {}", what)
		return nil
	}
	var own, merged []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := resolve(pair[0]), pair[1]
		if key.ShortTag() == "!!merge" {
			for _, source := range oneOrMany(value) {
				merged = append(merged, d.entries(source, "the value of <<")...)
			}
			continue
		}
		if key.Kind != yaml.ScalarNode {
			d.failf(key, "a key must be a string")
		}
		name := fmt.Sprint(d.scalar(key))
		if seen[name] {
			d.failf(key, "key %q appears twice", name)
		}
		seen[name] = true
		own = append(own, entry{name, key, value})
	}
	for _, e := range merged {
		if !seen[e.name] {
			seen[e.name] = true
			own = append(own, e)
		}
	}
	return own
}

// fields returns the values of a mapping that may hold only the known keys.
func (d *decoder) fields(node *yaml.Node, what string, known ...string) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	for _, e := range d.entries(node, what) {
		if !slices.Contains(known, e.name) {
			hint := "known keys: " + strings.Join(known, ", ")
			if closest := spelling.Closest(e.name, known); closest != "" {
				hint = fmt.Sprintf("did you mean %q?", closest)
			}
			d.failf(e.key, "unknown key %q in %s; %s", e.name, what, hint)
		}
		fields[e.name] = e.value
	}
	return fields
}

func (d *decoder) require(node *yaml.Node, what string, fields map[string]*yaml.Node, keys ...string) {
	for _, key := range keys {
		if fields[key] == nil {
			d.failf(node, "%s needs %q", what, key)
		}
	}
}

func oneOrMany(node *yaml.Node) []*yaml.Node {
	if list := resolve(node); list.Kind == yaml.SequenceNode {
		return list.Content
	}
	return []*yaml.Node{node}
}

func (d *decoder) list(node *yaml.Node, what string) []*yaml.Node {
	if node == nil || d.err != nil {
		return nil
	}
	if resolve(node).Kind != yaml.SequenceNode {
		d.failf(node, "%s must be a list", what)
		return nil
	}
	return resolve(node).Content
}

func (d *decoder) text(node *yaml.Node, what string) string {
	if node == nil {
		return ""
	}
	if scalar := resolve(node); scalar.Kind != yaml.ScalarNode || scalar.ShortTag() == "!!null" {
		d.failf(node, "%s must be a string; quote it if it holds a colon", what)
	}
	return resolve(node).Value
}

func (d *decoder) texts(node *yaml.Node, what string) []string {
	var texts []string
	for _, item := range d.list(node, what) {
		texts = append(texts, d.text(item, "an item of "+what))
	}
	return texts
}

func (d *decoder) flag(node *yaml.Node, what string) bool {
	if node == nil {
		return false
	}
	value, ok := d.value(node).(bool)
	if !ok {
		d.failf(node, "%s must be true or false", what)
	}
	return value
}

// value converts a node to what kubectl would send for it.
func (d *decoder) value(node *yaml.Node) any {
	defer d.leave()
	if !d.enter(node) {
		return nil
	}
	switch node = resolve(node); node.Kind {
	case yaml.MappingNode:
		return d.mapping(node, "a value")
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = d.value(item)
		}
		return items
	default:
		return d.scalar(node)
	}
}

func (d *decoder) mapping(node *yaml.Node, what string) map[string]any {
	if node == nil {
		return nil
	}
	mapping := map[string]any{}
	for _, e := range d.entries(node, what) {
		mapping[e.name] = d.value(e.value)
	}
	return mapping
}

func (d *decoder) scalar(node *yaml.Node) any {
	if node.Style == 0 {
		// kubectl reads YAML 1.1, which has more spellings of a boolean.
		switch node.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
			return true
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
			return false
		}
	}
	switch node.ShortTag() {
	case "!!null":
		return nil
	case "!!int", "!!float":
		var whole int64
		if node.ShortTag() == "!!int" && node.Decode(&whole) == nil {
			return whole
		}
		var number float64
		if err := node.Decode(&number); err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			d.failf(node, "%s is not a number that JSON can hold", node.Value)
		}
		if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return int64(number)
		}
		return number
	default:
		return node.Value
	}
}

func (d *decoder) object(node *yaml.Node, what string) *unstructured.Unstructured {
	if node == nil {
		return nil
	}
	object := &unstructured.Unstructured{Object: d.mapping(node, what)}
	if gvk := object.GroupVersionKind(); gvk.Version == "" || gvk.Kind == "" {
		d.failf(node, "%s must be a whole object, with apiVersion and kind", what)
	}
	return object
}

func (d *decoder) objects(node *yaml.Node, what string) []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for _, item := range d.list(node, what) {
		objects = append(objects, d.object(item, "an item of "+what))
	}
	return objects
}
