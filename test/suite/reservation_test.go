package suite_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetgate/fleetgate/cel/engine"
	"github.com/fleetgate/fleetgate/cel/suite"
	"github.com/fleetgate/fleetgate/internal/check"
)

func exploreReservation(t *testing.T, e *engine.Engine) *suite.Survey {
	t.Helper()
	exploration, err := suite.LoadExploration("../explore/reservation.yaml")
	require.NoError(t, err)
	survey, err := exploration.Run(t.Context(), e, suite.DefaultMaxStates)
	require.NoError(t, err)
	require.True(t, survey.Complete)
	return survey
}

func TestNoReservationStatusBreaksAnInvariant(t *testing.T) {
	t.Parallel()
	e, err := check.NewEngine(check.Options{})
	require.NoError(t, err)
	survey := exploreReservation(t, e)
	assert.Empty(t, survey.Counterexamples())
	assert.Equal(t, 75, survey.States)
	assert.Equal(t, 425, survey.Admitted)
	assert.Len(t, survey.Unreached, 3, "only the foreign fleet and the two wrong manifests are never stored")
}

func TestExploreFindsTheHolesThatTheStricterRulesClose(t *testing.T) {
	t.Parallel()
	strict, err := check.NewEngine(check.Options{})
	require.NoError(t, err)
	rules, err := strict.Rules()
	require.NoError(t, err)

	for message, hole := range map[string]struct {
		invariant string
		writes    int
	}{
		"can first be set only by a Running execution": {"nothing is pinned on a request that nobody has claimed", 1},
		"manifest must list each object":               {"success means that the selected objects were copied, and no others", 2},
	} {
		t.Run("without "+message, func(t *testing.T) {
			loose := strict
			for _, rule := range rules {
				if strings.Contains(rule.Message, message) {
					loose, err = loose.WithRule(rule.ID, "true")
					require.NoError(t, err)
				}
			}
			survey := exploreReservation(t, loose)
			require.Len(t, survey.Violations, 1)
			assert.Equal(t, hole.invariant, survey.Violations[0].Name)
			assert.Equal(t, hole.writes, survey.Violations[0].Writes())

			path := filepath.Join(t.TempDir(), "holes.yaml")
			require.NoError(t, os.WriteFile(path, []byte(survey.Counterexamples()), 0o600))
			files, err := suite.Load(path)
			require.NoError(t, err)
			counterexample := files[0].Cases[0]
			assert.NoError(t, counterexample.Run(t.Context(), suite.NewInProcess(loose)))
			assert.ErrorContains(t, counterexample.Run(t.Context(), suite.NewInProcess(strict)), message)
		})
	}
}
