package manifest

import (
	"bytes"
	"strconv"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
)

// A Position is a place in a file. Line and Column count from 1; Column is 0 if unknown.
type Position struct {
	Line, Column int
	// Text is the line itself, if it is short enough to show.
	Text string
}

const longestShownLine = 400

// Locate finds a field, given as the API server spells it. For one that is not
// in the text, it finds the nearest one above that is.
func (d Document) Locate(field string) Position {
	if d.chunk == nil {
		return Position{Line: d.Line}
	}
	return d.chunk.locate(d.prefix + field)
}

func (c *Chunk) syntax() (*yamlv3.Node, error) {
	c.parseTree.Do(func() {
		var document yamlv3.Node
		c.treeErr, c.tree = yamlv3.Unmarshal(c.text, &document), &document
		if len(document.Content) > 0 {
			c.tree = document.Content[0]
		}
	})
	return c.tree, c.treeErr
}

func (c *Chunk) locate(path string) Position {
	node, err := c.syntax()
	if err != nil || node.Line == 0 {
		return c.position(c.firstLine(), 0)
	}
	for at := node; ; {
		var mark *yamlv3.Node
		if mark, node, path = step(node, strings.TrimPrefix(path, ".")); mark == nil {
			return c.positionOf(at)
		}
		at = mark
	}
}

// step follows the start of path. It returns the node to point at, the node to go on from, and the rest.
func step(node *yamlv3.Node, path string) (mark, next *yamlv3.Node, rest string) {
	if node.Kind == yamlv3.AliasNode {
		node = node.Alias
	}
	if node.Kind == yamlv3.SequenceNode {
		digits, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i], node.Content[i], rest
		}
		return nil, nil, ""
	}
	// Keys may hold dots, so the longest that fits wins, and the last of equals, as in parsing.
	for i := 0; i+1 < len(node.Content); i += 2 {
		name := keyName(node.Content[i])
		after, ok := strings.CutPrefix(path, "["+name+"]")
		if !ok {
			after, ok = strings.CutPrefix(path, name)
		}
		if ok && name != "" && (after == "" || after[0] == '.' || after[0] == '[') && (mark == nil || len(after) <= len(rest)) {
			mark, next, rest = node.Content[i], node.Content[i+1], after
		}
	}
	return mark, next, rest
}

func (c *Chunk) positionOf(node *yamlv3.Node) Position {
	return c.position(c.line+node.Line-1, node.Column)
}

func (c *Chunk) position(line, column int) Position {
	c.findLines.Do(func() { c.lines = bytes.Split(bytes.TrimSuffix(c.text, []byte("\n")), []byte("\n")) })
	// A parser that runs out of text blames the line after the last.
	within := max(min(line-c.line, len(c.lines)-1), 0)
	position := Position{Line: c.line + within, Column: column}
	if len(c.lines[within]) <= longestShownLine {
		position.Text = string(c.lines[within])
	}
	return position
}
