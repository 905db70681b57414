package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
)

func TestValidConfigurations(t *testing.T) {
	for _, spec := range []string{
		`version: 8.9.0`,
		`version: 8.10.0`,
		`{version: 9.0.0, zeebe: {replicas: 500, replicationFactor: 500}}`,
		`{version: 8.9.0, connectors: {enabled: true, version: 8.9.0, serviceAccount: {name: a}}, serviceAccount: {name: b}}`,
	} {
		assert.Empty(t, cluster.Resolve(layers{spec: spec}.input(t)).Problems(), spec)
	}
}

func TestProblems(t *testing.T) {
	const release = `version: 8.9.0`
	for _, tc := range []struct {
		layers
		field, message string
	}{
		{layers{}, "spec.version", "version is required"},
		{layers{release: `version: 8.8.99`}, "spec.version", "8.8.99 is below the supported floor 8.9.0"},
		{layers{spec: `version: 8.9.99999999999999999999`}, "spec.version", "is not a version"},
		{layers{release: release, preset: `zeebe: {replicationFactor: 3}`}, "spec.zeebe.replicationFactor", "zeebe.replicationFactor 3 exceeds zeebe.replicas 1"},
		{layers{release: release, spec: `zeebe: {replicas: 501}`}, "spec.zeebe.replicas", "exceeds the limit of 500"},
		{layers{release: release, spec: `zeebe: {storageSize: 0}`}, "spec.zeebe.storageSize", "must be above zero"},
		{layers{release: release, preset: `connectors: {enabled: true}`}, "spec.connectors.version", "connectors.version is required when connectors are enabled"},
		{layers{release: release, spec: `{serviceAccount: {name: a}, connectors: {serviceAccount: {name: a}}}`}, "spec.connectors.serviceAccount.name", "must differ"},
	} {
		t.Run(tc.message, func(t *testing.T) {
			problems := cluster.Resolve(tc.input(t)).Problems()

			require.Len(t, problems, 1)
			assert.Equal(t, tc.field, problems[0].Field)
			assert.Contains(t, problems[0].Message, tc.message)
		})
	}
}

func TestSummaryNamesEveryProblem(t *testing.T) {
	problems := cluster.Resolve(cluster.Input{Name: "eu.orders", Spec: core.ClusterSpec{Version: "8.8.0"}}).Problems()

	assert.Equal(t, `invalid effective spec: the name "eu.orders" must start with a letter and hold no dot, because it names Services; `+
		`version 8.8.0 is below the supported floor 8.9.0`, cluster.Summary(problems))
}

func TestCheckVersionChange(t *testing.T) {
	for name, tc := range map[string]struct {
		recorded          []string
		target            core.Version
		permitted, reason string
	}{
		"first start":                 {nil, "8.12.0", "", ""},
		"unchanged":                   {[]string{"8.9.5"}, "8.9.5", "", ""},
		"next minor":                  {[]string{"8.9.5"}, "8.10.0", "", ""},
		"next major":                  {[]string{"8.12.5"}, "9.0.1", "", ""},
		"lower patch":                 {[]string{"8.9.5"}, "8.9.0", "", cluster.VersionDowngradeRefused},
		"permitted":                   {[]string{"8.11.5"}, "8.9.0", "8.9.0", ""},
		"another version permitted":   {[]string{"8.9.5"}, "8.9.0", "8.9.1", cluster.VersionDowngradeRefused},
		"below the highest record":    {[]string{"8.9.0", "8.10.0", "", "junk"}, "8.9.9", "", cluster.VersionDowngradeRefused},
		"skipped minor":               {[]string{"8.9.5"}, "8.11.0", "8.11.0", cluster.VersionSkipRefused},
		"skipped minor of next major": {[]string{"8.9.5"}, "9.1.0", "", cluster.VersionSkipRefused},
		"skipped major":               {[]string{"8.9.5"}, "10.0.0", "", cluster.VersionSkipRefused},
	} {
		t.Run(name, func(t *testing.T) {
			reason, _ := cluster.CheckVersionChange(tc.recorded, tc.target, tc.permitted)

			assert.Equal(t, tc.reason, reason)
		})
	}
}
