package manifest

import "strings"

// parseSimple reads the YAML that tools and most people write, many times
// faster than the library: block maps and lists whose scalars and flow
// collections each fit on a line. It passes a map's other values to the library
// one by one, and gives up on all else, errors and repeated keys included, so
// that it never has to explain anything.
func parseSimple(text string) (any, bool) {
	if !strings.HasSuffix(text, "\n") {
		return nil, false
	}
	for i := range len(text) {
		if b := text[i]; b > '~' || b < ' ' && b != '\n' {
			return nil, false
		}
	}
	p := simpleParser{rest: text}
	if p.advance(); p.indent < 0 {
		return nil, true
	}
	value, ok := p.block(0)
	return value, ok && p.indent < 0
}

type simpleParser struct {
	// line is the current one without its indent, which is -1 at the end.
	line   string
	indent int
	rest   string
}

// advance moves to the next line that is not blank or a comment.
func (p *simpleParser) advance() {
	for p.rest != "" {
		var line string
		line, p.rest, _ = strings.Cut(p.rest, "\n")
		if p.line = trimSpaces(line); !isBlank(p.line) {
			p.indent = len(line) - len(p.line)
			return
		}
	}
	p.line, p.indent = "", -1
}

func trimSpaces(s string) string {
	for s != "" && s[0] == ' ' {
		s = s[1:]
	}
	return s
}

func isBlank(trimmed string) bool { return trimmed == "" || trimmed[0] == '#' }

func (p *simpleParser) atItem() bool { return p.line == "-" || strings.HasPrefix(p.line, "- ") }

func (p *simpleParser) block(depth int) (any, bool) {
	switch {
	case depth > MaxDepth/2:
		return nil, false
	case p.atItem():
		return p.list(depth)
	default:
		return p.mapping(depth)
	}
}

func (p *simpleParser) mapping(depth int) (any, bool) {
	fields, indent := map[string]any{}, p.indent
	for p.indent == indent {
		name, after, ok := key(p.line, false)
		if _, repeated := fields[name]; !ok || repeated {
			return nil, false
		}
		if !isBlank(after) {
			entry := *p
			if fields[name], ok = p.restOfLine(after, depth); !ok || p.indent > indent {
				*p = entry
				fields[name], ok = p.longEntry(name)
			}
		} else if p.advance(); p.indent > indent || p.indent == indent && p.atItem() {
			fields[name], ok = p.block(depth + 1)
		} else {
			fields[name] = nil
		}
		if !ok {
			return nil, false
		}
	}
	return fields, p.indent < indent
}

// longEntry has the library read one entry of a map, such as one with a block scalar.
func (p *simpleParser) longEntry(name string) (any, bool) {
	end := 0
	for line := range strings.Lines(p.rest) {
		if content := trimSpaces(line); content != "\n" && content != "" && len(line)-len(content) <= p.indent {
			break
		}
		end += len(line)
	}
	text := strings.Repeat(" ", p.indent) + p.line + "\n" + p.rest[:end]
	p.rest = p.rest[end:]
	p.advance()
	value, ok := parsePlain([]byte(text))
	fields, _ := value.(map[string]any)
	field, found := fields[name]
	return field, ok && found && len(fields) == 1
}

func (p *simpleParser) list(depth int) (any, bool) {
	var items []any
	indent := p.indent
	for p.indent == indent && p.atItem() {
		after := trimSpaces(p.line[1:])
		if isBlank(after) {
			return nil, false
		}
		p.line, p.indent = after, indent+len(p.line)-len(after)
		var item any
		_, _, ok := key(after, false)
		if ok {
			item, ok = p.block(depth + 1)
		} else {
			item, ok = p.restOfLine(after, depth)
		}
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	return items, p.indent <= indent
}

// restOfLine reads a value that only a comment may follow.
func (p *simpleParser) restOfLine(text string, depth int) (any, bool) {
	value, after, ok := inline(text, false, depth+1)
	p.advance()
	return value, ok && (after == "" || after[0] == ' ' && isBlank(trimSpaces(after)))
}
