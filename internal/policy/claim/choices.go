package claim

import (
	"encoding/json"
	"slices"
	"strings"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/parameters"
	"github.com/fleetgate/fleetgate/internal/spelling"
)

// choose turns the name of a choice, or a list of names, into the value or the list of values.
func (r *Request) choose(choices []fleet.ParameterChoice, parameter string) (json.RawMessage, *policy.Violation) {
	known := make([]string, len(choices))
	for i, choice := range choices {
		known[i] = choice.Name
	}
	field := r.field("parameters." + parameter)

	picked, isList, ok := choiceNames(r.own[parameter])
	if !ok {
		v := notAllowed(field, "choices: "+policy.List(known),
			"parameter %q of registration %q takes a name of its choices or a list of names", parameter, r.Registration)
		return nil, &v
	}
	values := make([]json.RawMessage, len(picked))
	for i, name := range picked {
		at := slices.Index(known, name)
		if at < 0 {
			v := notAllowed(field, "", "parameter %q of registration %q has the name %q, which is not one of %s",
				parameter, r.Registration, name, strings.Join(known, ", "))
			if closest := spelling.Closest(name, known); closest != "" {
				v.Hint = "did you mean " + string(parameters.Encode(closest)) + "?"
			}
			return nil, &v
		}
		values[i] = parameters.Text(choices[at].Value)
	}
	if isList {
		return parameters.Encode(values), nil
	}
	return values[0], nil
}

func choiceNames(text json.RawMessage) (names []string, isList, ok bool) {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, false, false
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		name, isName := item.(string)
		if !isName {
			return nil, false, false
		}
		names = append(names, name)
	}
	return names, isList, true
}
