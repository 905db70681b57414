// Package placeholder parses and fills the placeholders of grant templates and
// metric queries. They look like Go templates, but only name values: no
// function, condition or loop is run.
package placeholder

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/fleetgate/fleetgate/internal/policy"
)

// The placeholders. Parameters and Outputs take a key.
const (
	Namespace      = "namespace"
	Claim          = "claim"
	Request        = "request"
	ServiceAccount = "serviceAccount"
	Pods           = "pods"
	Parameters     = "parameters"
	Outputs        = "outputs"
)

// A Placeholder names one value.
type Placeholder struct{ Name, Key string }

func (p Placeholder) String() string {
	if p.Key == "" {
		return "{{ ." + p.Name + " }}"
	}
	return "{{ ." + p.Name + "." + p.Key + " }}"
}

// A part is literal text or a placeholder.
type part struct {
	text string
	Placeholder
}

var (
	grantNames = []string{Namespace, Claim, Request, ServiceAccount}
	queryNames = []string{Namespace, Claim, Request, ServiceAccount, Pods}
)

// InQuery lists the placeholders of a metric query.
func InQuery(query string) ([]Placeholder, error) {
	if len(query) > policy.MaxTemplateBytes {
		return nil, fmt.Errorf("the query has %d bytes, and the limit is %d", len(query), policy.MaxTemplateBytes)
	}
	parts, err := split(query, queryNames)
	return placeholders(parts), err
}

func placeholders(parts []part) []Placeholder {
	var found []Placeholder
	for _, p := range parts {
		if p.Name != "" {
			found = append(found, p.Placeholder)
		}
	}
	return found
}

func split(text string, names []string) ([]part, error) {
	if !strings.Contains(text, "{{") {
		return []part{{text: text}}, nil
	}
	tree, defined := parse.New("template"), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", defined); err != nil {
		return nil, fmt.Errorf("%q does not parse: %s", text, strings.TrimPrefix(err.Error(), "template: template:"))
	}
	if len(defined) != 1 || defined[tree.Name] != tree {
		return nil, notPlaceholder(text, names)
	}
	var parts []part
	for _, node := range tree.Root.Nodes {
		if literal, ok := node.(*parse.TextNode); ok {
			parts = append(parts, part{text: string(literal.Text)})
			continue
		}
		switch path := fieldPath(node); {
		case len(path) == 1 && slices.Contains(names, path[0]):
			parts = append(parts, part{Placeholder: Placeholder{Name: path[0]}})
		case len(path) == 2 && (path[0] == Parameters || path[0] == Outputs):
			parts = append(parts, part{Placeholder: Placeholder{Name: path[0], Key: path[1]}})
		default:
			return nil, notPlaceholder(node.String(), names)
		}
	}
	return parts, nil
}

// fieldPath gives the names of an action such as {{ .a.b }}, or nil for any other node.
func fieldPath(node parse.Node) []string {
	action, ok := node.(*parse.ActionNode)
	if !ok || len(action.Pipe.Decl) > 0 || len(action.Pipe.Cmds) != 1 || len(action.Pipe.Cmds[0].Args) != 1 {
		return nil
	}
	if field, ok := action.Pipe.Cmds[0].Args[0].(*parse.FieldNode); ok {
		return field.Ident
	}
	return nil
}

func notPlaceholder(text string, names []string) error {
	return fmt.Errorf("%q is not a placeholder; allowed: .%s, .parameters.<name>, .outputs.<key>", text, strings.Join(names, ", ."))
}
