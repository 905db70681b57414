package schema

import (
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiserver/pkg/cel/common"
)

// A view is the schema through which CEL reads a value. The server's own
// copies every property each time that a rule selects one; this keeps them.
type view struct {
	common.Schema
	properties func() map[string]common.Schema
	items      func() common.Schema
}

func (v *view) Properties() map[string]common.Schema { return v.properties() }

func (v *view) Items() common.Schema { return v.items() }

func (n *node) newView() common.Schema {
	if n.resource {
		return viewOf(&model.Structural{Structural: model.WithTypeAndObjectMeta(n.Structural)})
	}
	return viewOf(&model.Structural{Structural: n.Structural})
}

func viewOf(s common.Schema) common.Schema {
	if s == nil {
		return nil
	}
	return &view{
		Schema: s,
		items:  sync.OnceValue(func() common.Schema { return viewOf(s.Items()) }),
		properties: sync.OnceValue(func() map[string]common.Schema {
			properties := s.Properties()
			for name, property := range properties {
				properties[name] = viewOf(property)
			}
			return properties
		}),
	}
}
