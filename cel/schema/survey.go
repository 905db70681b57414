package schema

import (
	"context"

	celgo "github.com/google/cel-go/cel"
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
	cost  uint64
	frame frame
	// A survey that seeks a broken transition rule ends at the first.
	seeking, broken bool
}

type sighting struct{ held, doubted bool }

// withinBudget keeps a wide margin, since near the budget the order of the rules matters.
func (s *survey) withinBudget() bool { return s.cost < celconfig.RuntimeCELCostBudget/2 }

func (s *survey) walk(ctx context.Context, n *node, value, old any) {
	if n == nil || !n.hasRules || value == nil || !s.withinBudget() || s.broken {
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
	if !s.withinBudget() || s.broken {
		return
	}
	r := s.rules[i]
	if quick := r.shortcut(); quick != nil {
		optional := ptr.Deref(r.OptionalOldSelf, false)
		if quick.usesOldSelf && old == nil && !optional {
			return
		}
		if holds, ok := quick.evaluate(&s.frame, r.node, value, old, optional); ok && (holds || r.MessageExpression == "") {
			s.cost += s.frame.cost
			s.seen[i].held = s.seen[i].held || holds
			s.seen[i].doubted = s.seen[i].doubted || !holds
			s.broken = s.seeking && quick.usesOldSelf && !holds
			return
		}
	}
	s.evaluateInCEL(ctx, i, value, old)
}

func (s *survey) evaluateInCEL(ctx context.Context, i int, value, old any) {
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

	view := r.node.view()
	variables := map[string]any{cel.ScopedVarName: common.UnstructuredToVal(value, view)}
	switch {
	case old == nil:
		variables[cel.OldScopedVarName] = types.OptionalNone
	case optional:
		variables[cel.OldScopedVarName] = types.OptionalOf(common.UnstructuredToVal(old, view))
	default:
		variables[cel.OldScopedVarName] = common.UnstructuredToVal(old, view)
	}
	result, details, err := compiled.Program.ContextEval(ctx, variables)
	s.spend(details)
	if err == nil && result == types.True {
		s.seen[i].held = true
		return
	}
	s.seen[i].doubted = true
	s.broken = s.seeking && compiled.UsesOldSelf && result == types.False
	if compiled.MessageExpression != nil {
		_, details, _ := compiled.MessageExpression.ContextEval(ctx, variables)
		s.spend(details)
	}
}

func (s *survey) spend(details *celgo.EvalDetails) {
	cost := ptr.Deref(details.ActualCost(), celconfig.RuntimeCELCostBudget)
	// The server stops at an expression that is over the limit for one call.
	if cost > celconfig.PerCallLimit {
		cost = celconfig.RuntimeCELCostBudget
	}
	s.cost += cost
}
