package registration_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
	"github.com/fleetgate/fleetgate/internal/policy/registration"
)

func TestARangeIncludesAPrereleaseOnlyIfItNamesOne(t *testing.T) {
	acceptance := func(versions string) []policy.Violation {
		return registration.Acceptance(registration.Input{
			Registration:    &plugins.PluginRegistration{Spec: plugins.RegistrationSpec{OperatorVersions: versions}},
			OperatorVersion: "0.4.0-rc.1",
		})
	}
	assert.Empty(t, acceptance(">=0.3.0-0 <1.0.0"))

	violations := acceptance(">=0.3.0 <1.0.0")
	require.Len(t, violations, 1)
	assert.Equal(t, policy.OperatorVersionUnsupported, violations[0].Reason)
	assert.Contains(t, violations[0].Hint, "prereleases")
}

func TestAMetricQueryHasALimit(t *testing.T) {
	check := func(size int) []policy.Violation {
		spec := plugins.RegistrationSpec{MetricQueries: []plugins.MetricQuery{{Query: strings.Repeat("x", size)}}}
		return registration.Check(t.Context(), registration.Input{Registration: &plugins.PluginRegistration{Spec: spec}})
	}
	assert.Empty(t, check(policy.MaxTemplateBytes))

	violations := check(policy.MaxTemplateBytes + 1)
	require.Len(t, violations, 1)
	assert.Equal(t, "spec.metricQueries[0].query", violations[0].Field)
	assert.Contains(t, violations[0].Message, "the limit is 16384")
}
