package suite

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/fleetgate/fleetgate/internal/celsyntax"
)

var factory = ast.NewExprFactory()

// change is one small edit to an expression, and the result.
type change struct{ description, expression string }

// edit proposes a node to put in the place of another.
type edit struct {
	description string
	replacement ast.Expr
}

var swaps = map[string]string{
	operators.Equals:        operators.NotEquals,
	operators.NotEquals:     operators.Equals,
	operators.Less:          operators.LessEquals,
	operators.LessEquals:    operators.Less,
	operators.Greater:       operators.GreaterEquals,
	operators.GreaterEquals: operators.Greater,
	operators.Add:           operators.Subtract,
	operators.Subtract:      operators.Add,
	operators.LogicalAnd:    operators.LogicalOr,
	operators.LogicalOr:     operators.LogicalAnd,
	operators.All:           operators.Exists,
	operators.Exists:        operators.All,
	operators.ExistsOne:     operators.Exists,
}

// changes lists the mutants of an expression. Each has its own description,
// by which a case file can excuse it. Some may not compile.
func changes(expression string) ([]change, error) {
	root, err := celsyntax.Parse(expression)
	if err != nil {
		return nil, err
	}
	var found []change
	seen := map[string]bool{celsyntax.Print(root): true}
	repeats := map[string]int{}

	var visit func(node ast.Expr)
	visit = func(node ast.Expr) {
		for _, e := range edits(node) {
			mutant := celsyntax.Print(replace(root, node.ID(), e.replacement))
			if seen[mutant] {
				continue
			}
			seen[mutant] = true
			if repeats[e.description]++; repeats[e.description] > 1 {
				e.description = fmt.Sprintf("%s (%d)", e.description, repeats[e.description])
			}
			found = append(found, change{e.description, mutant})
		}
		for _, operand := range operands(node) {
			visit(operand)
		}
	}
	visit(root)
	return found, nil
}

func replace(root ast.Expr, id int64, replacement ast.Expr) ast.Expr {
	if root.ID() == id {
		return replacement
	}
	root = factory.CopyExpr(root)
	var visit func(ast.Expr)
	visit = func(node ast.Expr) {
		if node.ID() == id {
			node.SetKindCase(replacement)
			return
		}
		for _, child := range celsyntax.Children(node) {
			visit(child)
		}
	}
	visit(root)
	return root
}

// operands treats a && b && c as one node of three operands.
func operands(node ast.Expr) []ast.Expr {
	function := celsyntax.Function(node)
	if function != operators.LogicalAnd && function != operators.LogicalOr {
		return celsyntax.Children(node)
	}
	var all []ast.Expr
	for _, child := range celsyntax.Children(node) {
		if celsyntax.Function(child) == function {
			all = append(all, operands(child)...)
		} else {
			all = append(all, child)
		}
	}
	return all
}

func edits(node ast.Expr) []edit {
	if node.Kind() == ast.ListKind {
		return memberEdits(node)
	}
	args := operands(node)
	switch function := celsyntax.Function(node); function {
	case operators.LogicalAnd, operators.LogicalOr:
		var all []edit
		for i, operand := range args {
			all = append(all, edit{"drop " + celsyntax.Print(operand), join(function, slices.Delete(slices.Clone(args), i, i+1))})
		}
		return append(all, swap(node, join(swaps[function], args)))
	case operators.LogicalNot:
		return []edit{{"drop the ! of " + celsyntax.Print(node), args[0]}}
	case operators.Conditional:
		condition := celsyntax.Print(args[0])
		return []edit{{"take " + condition + " as true", args[1]}, {"take " + condition + " as false", args[2]}}
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		// Against a whole number, < for <= is one of the two moves of the bound.
		if moves := boundEdits(node); len(moves) > 0 {
			return moves
		}
		return []edit{swap(node, join(swaps[function], args))}
	case operators.Equals, operators.NotEquals, operators.Add, operators.Subtract:
		return append(boundEdits(node), swap(node, join(swaps[function], args)))
	case operators.All, operators.Exists, operators.ExistsOne:
		if node.AsCall().IsMemberFunction() {
			return []edit{swap(node, factory.NewMemberCall(0, swaps[function], args[0], args[1:]...))}
		}
	}
	return nil
}

func join(operator string, args []ast.Expr) ast.Expr {
	joined := args[0]
	for _, arg := range args[1:] {
		joined = factory.NewCall(0, operator, joined, arg)
	}
	return joined
}

func swap(node, replacement ast.Expr) edit {
	spell := func(expr ast.Expr) string {
		if symbol, ok := operators.FindReverseBinaryOperator(celsyntax.Function(expr)); ok {
			return symbol
		}
		return celsyntax.Function(expr)
	}
	return edit{fmt.Sprintf("swap %s for %s after %s", spell(node), spell(replacement), celsyntax.Print(operands(node)[0])), replacement}
}

func boundEdits(node ast.Expr) []edit {
	var all []edit
	args := node.AsCall().Args()
	for i, arg := range args {
		bound, ok := arg.AsLiteral().(types.Int)
		if !ok {
			continue
		}
		for _, moved := range []types.Int{bound - 1, bound + 1} {
			changed := slices.Clone(args)
			changed[i] = factory.NewLiteral(0, moved)
			all = append(all, edit{fmt.Sprintf("move %d to %d in %s", bound, moved, celsyntax.Print(node)), join(celsyntax.Function(node), changed)})
		}
	}
	return all
}

func memberEdits(node ast.Expr) []edit {
	list := node.AsList()
	if list.Size() < 2 {
		return nil
	}
	var all []edit
	for dropped, member := range list.Elements() {
		var members []ast.Expr
		var optional []int32
		var next int32
		for i, kept := range list.Elements() {
			if i == dropped {
				continue
			}
			if slices.ContainsFunc(list.OptionalIndices(), func(at int32) bool { return int(at) == i }) {
				optional = append(optional, next)
			}
			members = append(members, kept)
			next++
		}
		all = append(all, edit{"drop member " + celsyntax.Print(member), factory.NewList(0, members, optional)})
	}
	return all
}
