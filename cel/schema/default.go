package schema

import "k8s.io/apimachinery/pkg/runtime"

// Default fills in the schema's defaults, in place, and drops each null that
// is neither allowed nor replaced by a default.
func (s *Schema) Default(value any) { s.root.fillDefaults(value) }

// fillDefaults does in one walk what the server's defaulting package does in two slower ones.
func (n *node) fillDefaults(value any) {
	if n == nil {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for _, name := range n.defaulted {
			if _, present := value[name]; !present {
				value[name] = n.properties[name].defaultValue()
			}
		}
		for name, field := range value {
			child := n.field(name)
			if child.forbidsNull() && field == nil {
				if field = child.defaultValue(); field == nil {
					delete(value, name)
					continue
				}
				value[name] = field
			}
			child.fillDefaults(field)
		}
	case []any:
		for i := range value {
			if n.items.forbidsNull() && value[i] == nil {
				value[i] = n.items.defaultValue()
			}
			n.items.fillDefaults(value[i])
		}
	}
}

func (n *node) forbidsNull() bool { return n != nil && !n.Nullable }

func (n *node) defaultValue() any { return runtime.DeepCopyJSONValue(n.Default.Object) }
