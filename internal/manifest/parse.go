package manifest

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// parse returns the value that kubectl would send, and the keys that the text repeats.
func (c *Chunk) parse() (value any, duplicates []Fault, fault *Fault) {
	if c.fault != nil {
		return nil, nil, c.fault
	}
	if c.Contains("\r---") {
		return nil, nil, &Fault{Position: Position{Line: c.line}, Message: "lines end in CR alone, so kubectl would read only the first document; save the file with LF or CRLF"}
	}
	if c.looksLikeJSON() && json.Valid(c.text) {
		return c.parseJSON()
	}
	if value, ok := parseSimple(string(c.text)); ok {
		return value, nil, nil
	}
	if value, ok := parsePlain(c.text); ok {
		return value, nil, nil
	}
	return c.parseYAML()
}

func (c *Chunk) parseYAML() (any, []Fault, *Fault) {
	// kubectl's parser gives no positions and expands aliases as it goes, so the newer one looks first.
	tree, err := c.syntax()
	if err != nil {
		return nil, nil, c.syntaxFault(err)
	}
	inspection := newInspection(c)
	if inspection.visit(tree, "", 0); inspection.fault != nil {
		return nil, nil, inspection.fault
	}
	value, err := parseAsKubectl(c.text)
	if err != nil {
		return nil, nil, c.syntaxFault(err)
	}
	return value, inspection.duplicates, nil
}

func parseAsKubectl(text []byte) (value any, err error) {
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, err
	}
	err = utiljson.Unmarshal(data, &value)
	return value, err
}

func (c *Chunk) parseJSON() (any, []Fault, *Fault) {
	var value any
	repeated, err := kjson.UnmarshalStrict(c.text, &value, kjson.DisallowDuplicateFields)
	if err != nil {
		return nil, nil, c.syntaxFault(err)
	}
	value, ok := asSent(value, 0)
	if !ok {
		return nil, nil, &Fault{Position: Position{Line: c.firstLine()}, Message: tooDeep}
	}
	var duplicates []Fault
	for _, err := range repeated {
		var field kjson.FieldError
		if errors.As(err, &field) {
			duplicates = append(duplicates, Fault{Position: c.locate(field.FieldPath()), Field: field.FieldPath()})
		}
	}
	return value, duplicates, nil
}

// asSent turns 1.0 into 1, as kubectl's encoding of the request does. It fails past MaxDepth.
func asSent(value any, depth int) (_ any, ok bool) {
	switch value := value.(type) {
	case float64:
		if whole, err := strconv.ParseInt(strconv.FormatFloat(value, 'f', -1, 64), 10, 64); err == nil {
			return whole, true
		}
	case map[string]any:
		for name, field := range value {
			if value[name], ok = asSent(field, depth+1); !ok {
				return nil, false
			}
		}
	case []any:
		for i, item := range value {
			if value[i], ok = asSent(item, depth+1); !ok {
				return nil, false
			}
		}
	}
	return value, depth <= MaxDepth
}

var linePrefix = regexp.MustCompile(`^line (\d+): `)

// syntaxFault moves the line in a parser's message from the chunk's count to the file's.
func (c *Chunk) syntaxFault(err error) *Fault {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), c.firstLine()
	if match := linePrefix.FindStringSubmatch(message); match != nil {
		within, _ := strconv.Atoi(match[1])
		message, line = message[len(match[0]):], c.line+within-1
	}
	if strings.Contains(message, "exceeded max depth") {
		return &Fault{Position: Position{Line: line}, Message: tooDeep}
	}
	if c.Contains("{{") {
		message += "; if this is a template, render it first"
	}
	return &Fault{Position: c.position(line, 0), Message: "cannot parse the document: " + message}
}
