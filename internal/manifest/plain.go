package manifest

import (
	"bytes"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
)

// parsePlain runs kubectl's parser alone, without the way through JSON and the
// look for faults. It gives up on anchors, errors, repeated keys and all values
// that JSON would change.
func parsePlain(text []byte) (any, bool) {
	var value any
	if mayHaveAnchor(text) || yamlv2.UnmarshalStrict(text, &value) != nil {
		return nil, false
	}
	return asJSON(value, 0)
}

func mayHaveAnchor(text []byte) bool {
	for {
		before, after, found := bytes.Cut(text, []byte("&"))
		if !found || len(after) == 0 {
			return false
		}
		inWord := len(before) > 0 && isWord(before[len(before)-1:])
		if !inWord && (isWord(after[:1]) || after[0] == '_' || after[0] == '-') {
			return true
		}
		text = after
	}
}

func asJSON(value any, depth int) (_ any, ok bool) {
	if depth > MaxDepth/2 {
		return nil, false
	}
	switch value := value.(type) {
	case nil, bool:
		return value, true
	case string:
		return value, utf8.ValidString(value)
	case int:
		return int64(value), true
	case []any:
		for i, item := range value {
			if value[i], ok = asJSON(item, depth+1); !ok {
				return nil, false
			}
		}
		return value, true
	case map[any]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			name, isString := key.(string)
			if fields[name], ok = asJSON(field, depth+1); !ok || !isString || !utf8.ValidString(name) {
				return nil, false
			}
		}
		return fields, true
	}
	return nil, false
}
