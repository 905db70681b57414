package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/check"
	"github.com/fleetgate/fleetgate/internal/testreport"
)

const reservationExploration = "test/explore/reservation.yaml"

const statesTemplate = `# The states of a reservation

Every status that the rules let a seed request reach, with two executors, two complete manifests and two wrong ones. An arrow is an
admitted write. The diagram leaves out which executor and which manifest a state has, and [Rules](rules.md#celldstoragereservation) has the refusals.

~~~mermaid
%[2]s~~~

It is the output of ~fleetgate explore %[1]s -o mermaid~ ([Exploring states](exploring.md)).
The search saw all %[3]d states, and the rules admitted %[4]d of the %[5]d writes that it tried. A terminal phase can be reached from
each state, and these hold throughout:

- %[6]s
`

func statesPage() (string, error) {
	exploration, err := suite.LoadExploration(reservationExploration)
	if err != nil {
		return "", err
	}
	engine, err := check.NewEngine(check.Options{})
	if err != nil {
		return "", err
	}
	survey, err := exploration.Run(context.Background(), engine, suite.DefaultMaxStates)
	if err != nil {
		return "", err
	}
	if holes := survey.Counterexamples(); holes != "" || !survey.Complete {
		return "", errors.New(reservationExploration + " does not pass:\n" + testreport.Survey(survey) + holes)
	}
	return fmt.Sprintf(strings.ReplaceAll(statesTemplate, "~", "`"), reservationExploration, survey.Mermaid(),
		survey.States, survey.Admitted, survey.Tried, strings.Join(exploration.Invariants(), "\n- ")), nil
}
