package manifest

import (
	"fmt"
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

var tooDeep = fmt.Sprintf("the document is nested deeper than the limit of %d levels", MaxDepth)

// An inspection finds repeated keys, and measures a document without expanding its aliases.
type inspection struct {
	chunk      *Chunk
	anchors    map[*yamlv3.Node]extent
	aliased    extent
	duplicates []Fault
	fault      *Fault
}

// An extent is the size of a value once expanded.
type extent struct{ values, bytes, depth int }

func newInspection(c *Chunk) *inspection {
	return &inspection{chunk: c, anchors: map[*yamlv3.Node]extent{}}
}

func (in *inspection) visit(node *yamlv3.Node, path string, depth int) extent {
	size := extent{values: 1, bytes: len(node.Value)}
	if node.Kind == yamlv3.AliasNode {
		size = in.anchors[node.Alias]
		in.aliased.values += size.values
		in.aliased.bytes += size.bytes
	}
	switch {
	case in.fault != nil:
	case depth+size.depth > MaxDepth:
		in.refuse(node, tooDeep)
	case in.aliased.values > MaxAliasedValues:
		in.refuse(node, fmt.Sprintf("the document's aliases expand past the limit of %d values", MaxAliasedValues))
	case in.aliased.bytes > MaxDocumentBytes:
		in.refuse(node, fmt.Sprintf("the document's aliases expand past the limit of %d MiB", MaxDocumentBytes>>20))
	default:
		in.visitContent(node, path, depth, &size)
	}
	if node.Anchor != "" {
		in.anchors[node] = size
	}
	return size
}

func (in *inspection) visitContent(node *yamlv3.Node, path string, depth int, size *extent) {
	seen := map[string]bool{}
	for i, child := range node.Content {
		childPath := path
		switch {
		case node.Kind == yamlv3.SequenceNode:
			childPath += "[" + strconv.Itoa(i) + "]"
		case i%2 == 1:
			key := node.Content[i-1]
			name := keyName(key)
			childPath = strings.TrimPrefix(path+"."+name, ".")
			if seen[name] && key.Kind == yamlv3.ScalarNode && key.Tag != "!!merge" {
				in.duplicates = append(in.duplicates, Fault{Position: in.chunk.positionOf(key), Field: childPath})
			}
			seen[name] = true
		}
		inner := in.visit(child, childPath, depth+1)
		size.values, size.bytes, size.depth = size.values+inner.values, size.bytes+inner.bytes, max(size.depth, inner.depth+1)
	}
}

func (in *inspection) refuse(node *yamlv3.Node, message string) {
	in.fault = &Fault{Position: in.chunk.positionOf(node), Message: message}
}

// keyName is a key as kubectl reads it: an unquoted "on" is "true".
func keyName(key *yamlv3.Node) string {
	if truth, ok := keywords[key.Value].(bool); ok && key.Style == 0 {
		return strconv.FormatBool(truth)
	}
	return key.Value
}
