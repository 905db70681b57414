package placeholder

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fleetgate/fleetgate/internal/policy"
)

// Values are what the placeholders of a grant template stand for.
type Values struct {
	Namespace, Claim, Request, ServiceAccount string
	// Parameters are JSON. A string gives its text, and any other value its JSON.
	Parameters map[string]json.RawMessage
	Outputs    map[string]string
}

// InGrant lists the placeholders of a grant template, those of its keys included.
func InGrant(template []byte) ([]Placeholder, error) {
	var found []Placeholder
	_, err := rewrite(template, func(text string) (string, error) {
		parts, err := split(text, grantNames)
		found = append(found, placeholders(parts)...)
		return text, err
	})
	return found, err
}

// RenderGrant fills a grant template. A value lands inside the JSON string of its
// placeholder and is not read again, so it can add no key and no statement.
func RenderGrant(template []byte, values Values) ([]byte, error) {
	rendered, err := rewrite(template, values.fill)
	if err != nil {
		return nil, err
	}
	return json.Marshal(rendered)
}

func (v Values) fill(text string) (string, error) {
	parts, err := split(text, grantNames)
	if err != nil {
		return "", err
	}
	var filled strings.Builder
	for _, p := range parts {
		value, ok := v.of(p)
		if !ok {
			return "", fmt.Errorf("%s has no value", p.Placeholder)
		}
		filled.WriteString(value)
	}
	return filled.String(), nil
}

func (v Values) of(p part) (string, bool) {
	switch p.Name {
	case Namespace:
		return v.Namespace, v.Namespace != ""
	case Claim:
		return v.Claim, v.Claim != ""
	case Request:
		return v.Request, v.Request != ""
	case ServiceAccount:
		return v.ServiceAccount, v.ServiceAccount != ""
	case Outputs:
		value, ok := v.Outputs[p.Key]
		return value, ok
	case Parameters:
		raw, ok := v.Parameters[p.Key]
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		return text, ok && string(raw) != "null"
	default:
		return p.text, true
	}
}

// rewrite decodes a JSON text with each of its strings and keys passed through change.
func rewrite(template []byte, change func(string) (string, error)) (any, error) {
	if err := policy.CheckSize(template, policy.MaxTemplateBytes); err != nil {
		return nil, fmt.Errorf("the template %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(template))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, fmt.Errorf("the template is not JSON: %w", err)
	}
	return rewriteValue(value, change)
}

func rewriteValue(value any, change func(string) (string, error)) (any, error) {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i, item := range value {
			var err error
			if value[i], err = rewriteValue(item, change); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		changed := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			newKey, err := change(key)
			if err != nil {
				return nil, err
			}
			if _, taken := changed[newKey]; taken {
				return nil, fmt.Errorf("two keys of one object become %q", newKey)
			}
			if changed[newKey], err = rewriteValue(value[key], change); err != nil {
				return nil, err
			}
		}
		return changed, nil
	}
	return value, nil
}
