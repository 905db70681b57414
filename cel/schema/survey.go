package schema

import (
	"context"

	"github.com/google/cel-go/common/types"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/utils/ptr"
)

// A survey walks a value as the server does and sorts the rules that it
// reaches into those that hold and those that the server must be asked about.
type survey struct {
	rules []*rule
	// seen is indexed like rules.
	seen []sighting
	// cost is at least what the server would have spent.
	cost uint64
}

type sighting struct{ held, doubted bool }

// withinBudget leaves room for message expressions, which only failed rules run.
func (s *survey) withinBudget() bool { return s.cost < celconfig.RuntimeCELCostBudget/2 }

func (s *survey) walk(ctx context.Context, n *node, value, old any) {
	if n == nil || !n.hasRules || value == nil || !s.withinBudget() {
		return
	}
	for _, i := range n.ownRules {
		s.evaluate(ctx, i, value, old)
	}
	switch value := value.(type) {
	case map[string]any:
		oldFields, _ := old.(map[string]any)
		for name, field := range value {
			s.walk(ctx, n.field(name), field, oldFields[name])
		}
	case []any:
		if n.items == nil || !n.items.hasRules {
			return
		}
		var oldByKey common.MapList
		if oldItems, _ := old.([]any); len(oldItems) > 0 {
			oldByKey = common.MakeMapList(&model.Structural{Structural: n.Structural}, oldItems)
		}
		for _, item := range value {
			var oldItem any
			if oldByKey != nil {
				oldItem = oldByKey.Get(item)
			}
			s.walk(ctx, n.items, item, oldItem)
		}
	}
}

func (s *survey) evaluate(ctx context.Context, i int, value, old any) {
	if !s.withinBudget() {
		return
	}
	r := s.rules[i]
	compiled, err := r.compiled()
	if err != nil {
		s.seen[i].doubted = true
		return
	}
	optional := ptr.Deref(r.OptionalOldSelf, false)
	if compiled.UsesOldSelf && old == nil && !optional {
		return
	}

	structural := r.node.Structural
	if r.node.resource {
		structural = model.WithTypeAndObjectMeta(structural)
	}
	variables := map[string]any{cel.ScopedVarName: cel.UnstructuredToVal(value, structural)}
	switch {
	case old == nil:
		variables[cel.OldScopedVarName] = types.OptionalNone
	case optional:
		variables[cel.OldScopedVarName] = types.OptionalOf(cel.UnstructuredToVal(old, structural))
	default:
		variables[cel.OldScopedVarName] = cel.UnstructuredToVal(old, structural)
	}
	result, details, err := compiled.Program.ContextEval(ctx, variables)

	// The server stops at a rule that is over the limit for one call.
	cost := ptr.Deref(details.ActualCost(), celconfig.RuntimeCELCostBudget)
	if cost > celconfig.PerCallLimit {
		cost = celconfig.RuntimeCELCostBudget
	}
	s.cost += cost
	if err == nil && result == types.True {
		s.seen[i].held = true
		return
	}
	s.seen[i].doubted = true
	s.cost += min(compiled.MessageExpressionMaxCost, celconfig.RuntimeCELCostBudget)
}
