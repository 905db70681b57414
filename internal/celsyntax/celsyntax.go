// Package celsyntax parses CEL into a tree that mirrors its source, and prints it back.
package celsyntax

import (
	"errors"
	"math"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"
)

// Without macros, has() and all() stay plain calls.
var newParser = sync.OnceValues(func() (*parser.Parser, error) {
	return parser.NewParser(parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true))
})

// Parse returns the tree of an expression.
func Parse(expression string) (ast.Expr, error) {
	p, err := newParser()
	if err != nil {
		return nil, err
	}
	parsed, problems := p.Parse(common.NewTextSource(expression))
	if len(problems.GetErrors()) > 0 {
		return nil, errors.New(problems.ToDisplayString())
	}
	return parsed.Expr(), nil
}

// Print returns a tree from Parse as one line.
func Print(expr ast.Expr) string {
	// Unparse fails only on the comprehensions that macros expand to.
	text, _ := parser.Unparse(expr, ast.NewSourceInfo(nil), parser.WrapOnColumn(math.MaxInt32))
	return text
}

// Normalize removes differences of spacing, quoting and comments. It returns
// an expression that does not parse as it is.
func Normalize(expression string) string {
	expr, err := Parse(expression)
	if err != nil {
		return expression
	}
	return Print(expr)
}

// Children returns the operands of a node, in source order.
func Children(expr ast.Expr) []ast.Expr {
	var children []ast.Expr
	switch expr.Kind() {
	case ast.CallKind:
		if expr.AsCall().IsMemberFunction() {
			children = append(children, expr.AsCall().Target())
		}
		children = append(children, expr.AsCall().Args()...)
	case ast.SelectKind:
		children = append(children, expr.AsSelect().Operand())
	case ast.ListKind:
		children = expr.AsList().Elements()
	case ast.MapKind:
		for _, entry := range expr.AsMap().Entries() {
			children = append(children, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
	default:
	}
	return children
}

// Function returns the function or operator that a node calls, or "".
func Function(expr ast.Expr) string {
	if expr.Kind() != ast.CallKind {
		return ""
	}
	return expr.AsCall().FunctionName()
}
