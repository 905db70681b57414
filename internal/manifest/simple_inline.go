package manifest

import (
	"strconv"
	"strings"
)

// keywords are the plain scalars of YAML 1.1 that start with a letter and are not strings.
var keywords = map[string]any{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "true": true, "True": true, "TRUE": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "false": false, "False": false, "FALSE": false, "off": false, "Off": false, "OFF": false,
	"null": nil, "Null": nil, "NULL": nil,
}

// key reads a string key and its colon. It returns what follows, without leading spaces.
func key(text string, inFlow bool) (name, after string, ok bool) {
	// YAML looks only so far for the colon.
	const longestKey = 1000
	value, after, ok := scalar(text, inFlow)
	name, isString := value.(string)
	if !ok || !isString || name == "<<" || len(text)-len(after) > longestKey || after != ":" && !strings.HasPrefix(after, ": ") {
		return "", "", false
	}
	return name, trimSpaces(after[1:]), true
}

// inline reads one scalar or flow collection from the start of text.
func inline(text string, inFlow bool, depth int) (value any, after string, ok bool) {
	switch {
	case text == "" || depth > MaxDepth/2:
		return nil, "", false
	case text[0] == '[':
		items := []any{}
		after, ok = flowEntries(text, ']', func(text string) (string, bool) {
			item, after, ok := inline(text, true, depth+1)
			items = append(items, item)
			return after, ok
		})
		return items, after, ok
	case text[0] == '{':
		fields := map[string]any{}
		after, ok = flowEntries(text, '}', func(text string) (string, bool) {
			name, after, ok := key(text, true)
			if _, repeated := fields[name]; !ok || repeated {
				return "", false
			}
			fields[name], after, ok = inline(after, true, depth+1)
			return after, ok
		})
		return fields, after, ok
	}
	return scalar(text, inFlow)
}

func flowEntries(text string, closer byte, entry func(string) (string, bool)) (after string, ok bool) {
	if text = trimSpaces(text[1:]); text != "" && text[0] == closer {
		return text[1:], true
	}
	for {
		text, ok = entry(text)
		switch text = trimSpaces(text); {
		case !ok || text == "":
			return "", false
		case text[0] == closer:
			return text[1:], true
		case text[0] != ',':
			return "", false
		}
		text = trimSpaces(text[1:])
	}
}

func scalar(text string, inFlow bool) (value any, after string, ok bool) {
	if text == "" {
		return nil, "", false
	}
	if quote := text[:1]; quote == `"` || quote == "'" {
		// An escaped quote ends the scalar early, and what then follows is refused.
		content, after, closed := strings.Cut(text[1:], quote)
		return content, after, closed && (quote == "'" || !strings.Contains(content, `\`))
	}
	end := 0
	for ; end < len(text); end++ {
		b := text[end]
		if b == ':' && (inFlow || end+1 == len(text) || text[end+1] == ' ') || b == '#' && end > 0 && text[end-1] == ' ' ||
			inFlow && strings.IndexByte(",[]{}?", b) >= 0 {
			break
		}
	}
	word := strings.TrimRight(text[:end], " ")
	if word == "" {
		return nil, "", false
	}
	value, ok = plain(word)
	return value, text[len(word):], ok
}

// plain gives an unquoted scalar its type.
func plain(word string) (any, bool) {
	switch first := word[0]; {
	case 'a' <= first && first <= 'z', 'A' <= first && first <= 'Z', first == '/', first == '_':
		if len(word) <= len("false") {
			if value, ok := keywords[word]; ok {
				return value, true
			}
		}
		return word, true
	case '0' <= first && first <= '9', first == '-' && len(word) > 1 && word[1] != ' ' && word[1] != '.':
		if number, err := strconv.ParseInt(word, 10, 64); err == nil && strconv.FormatInt(number, 10) == word {
			return number, true
		}
		// No way of writing a number has two dots, or other characters than these.
		return word, !strings.HasPrefix(word, "---") &&
			(strings.Count(word, ".") > 1 || strings.Trim(word, "0123456789abcdefABCDEFoOxX_+-.") != "")
	}
	return nil, false
}
