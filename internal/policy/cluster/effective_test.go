package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/policy/cluster"
)

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &value))
	return value
}

// layers holds the spec of each object as YAML.
type layers struct{ preset, release, platform, spec string }

func (l layers) input(t *testing.T) cluster.Input {
	t.Helper()
	return cluster.Input{
		Name:     "orders",
		Spec:     decode[core.ClusterSpec](t, l.spec),
		Preset:   &core.CamundaClusterPreset{Spec: core.CamundaClusterPresetSpec{Cluster: decode[core.ClusterSpec](t, l.preset)}},
		Release:  &core.CamundaRelease{Spec: decode[core.CamundaReleaseSpec](t, l.release)},
		Platform: &core.CamundaPlatformConfig{Spec: decode[core.CamundaPlatformConfigSpec](t, l.platform)},
	}
}

func TestDefaults(t *testing.T) {
	want := decode[core.ClusterSpec](t, `
zeebe: {replicas: 1, partitions: 1, replicationFactor: 1, storageSize: 10Gi, persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}
gateway: {mode: Standalone, replicas: 1}
operate: {mode: Embedded, replicas: 1}
tasklist: {mode: Embedded, replicas: 1}
admin: {mode: Embedded, replicas: 1}
connectors: {enabled: false, replicas: 1}
backup: {primaryStorage: {continuous: true, schedule: PT1H, checkpointInterval: PT15M, retention: {window: P7D, cleanupSchedule: PT1H}}}`)

	assert.Equal(t, want, cluster.Resolve(cluster.Input{}).ClusterSpec)
}

func TestMerge(t *testing.T) {
	for name, tc := range map[string]struct {
		layers
		// same is one spec that must resolve to the same result.
		same string
	}{
		"scalars replace, zero and false too": {
			layers{
				preset: `{indexReplicas: 2, zeebe: {replicas: 3, partitions: 3}, connectors: {enabled: true}}`,
				spec:   `{indexReplicas: 0, zeebe: {replicas: 5}, connectors: {enabled: false}}`,
			},
			`{indexReplicas: 0, zeebe: {replicas: 5, partitions: 3}}`,
		},
		"the cluster's version wins over the release's": {
			layers{release: `{version: 8.9.1, connectors: {version: 8.9.2}}`, spec: `{version: 8.9.5}`},
			`{version: 8.9.5, connectors: {version: 8.9.2}}`,
		},
		"resources merge by key": {
			layers{
				preset: `zeebe: {resources: {requests: {cpu: 1, memory: 1Gi}, limits: {memory: 2Gi}}}`,
				spec:   `zeebe: {resources: {requests: {cpu: 2}}}`,
			},
			`zeebe: {resources: {requests: {cpu: 2, memory: 1Gi}, limits: {memory: 2Gi}}}`,
		},
		"labels and annotations merge by key": {
			layers{preset: `{podLabels: {a: p, b: p}, podAnnotations: {a: p}}`, spec: `{podLabels: {b: c}, podAnnotations: {b: c}}`},
			`{podLabels: {a: p, b: c}, podAnnotations: {a: p, b: c}}`,
		},
		"variables merge by name, the release between preset and cluster": {
			layers{
				preset:  `gateway: {extraEnv: [{name: A, value: p}, {name: B, value: p}, {name: C, value: p}]}`,
				release: `gateway: {extraEnv: [{name: C, value: r}, {name: B, value: r}]}`,
				spec:    `gateway: {extraEnv: [{name: D, value: c}, {name: C, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}`,
			},
			`gateway: {extraEnv: [{name: A, value: p}, {name: B, value: r}, {name: C, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: D, value: c}]}`,
		},
		"sources concatenate": {
			layers{preset: `extraEnvFrom: [{prefix: P}]`, release: `extraEnvFrom: [{prefix: R}]`, spec: `extraEnvFrom: [{prefix: C}]`},
			`extraEnvFrom: [{prefix: P}, {prefix: R}, {prefix: C}]`,
		},
		"scheduling and administrators replace as a whole": {
			layers{
				preset: `{scheduling: {tolerations: [{key: a}]}, auth: {audience: p, admin: {users: [a]}, basic: {adminEmail: a@b.c}}}`,
				spec:   `{scheduling: {}, auth: {admin: {clients: [b]}, basic: {}}}`,
			},
			`{scheduling: {}, auth: {audience: p, admin: {clients: [b]}, basic: {}}}`,
		},
		"backup settings merge by field": {
			layers{
				preset: `backup: {primaryStorage: {continuous: false, retention: {window: P1D}}}`,
				spec:   `backup: {primaryStorage: {retention: {cleanupSchedule: PT2H}}}`,
			},
			`backup: {primaryStorage: {continuous: false, retention: {window: P1D, cleanupSchedule: PT2H}}}`,
		},
		"naming the account of Connectors keeps the preset's annotations": {
			layers{preset: `connectors: {serviceAccount: {annotations: {a: p}}}`, spec: `connectors: {serviceAccount: {name: mine}}`},
			`connectors: {serviceAccount: {name: mine, annotations: {a: p}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := tc.input(t)

			got := cluster.Resolve(in)

			assert.Equal(t, cluster.Resolve(layers{spec: tc.same}.input(t)), got)
			assert.Equal(t, tc.input(t), in, "the inputs come from a shared cache and must not change")
		})
	}
}

func TestImages(t *testing.T) {
	const pinned = `{version: 8.9.1, connectors: {version: 8.9.2}, images: {camunda: "pin/a@sha256:1", connectors: "pin/b:x"}}`
	const mirror = `images: {camunda: "mirror.example.com:5000/camunda/", connectors: mirror.example.com/connectors}`
	for name, tc := range map[string]struct {
		layers
		camunda, connectors string
	}{
		"public":  {layers{spec: `{version: 8.9.1, connectors: {version: 8.9.2}}`}, "camunda/camunda:8.9.1", "camunda/connectors-bundle:8.9.2"},
		"pinned":  {layers{release: pinned, platform: mirror}, "pin/a@sha256:1", "pin/b:x"},
		"own":     {layers{release: pinned, platform: mirror, spec: `version: 8.9.7`}, "mirror.example.com:5000/camunda:8.9.7", "pin/b:x"},
		"own too": {layers{release: pinned, platform: mirror, spec: `connectors: {version: 8.9.7}`}, "pin/a@sha256:1", "mirror.example.com/connectors:8.9.7"},
	} {
		t.Run(name, func(t *testing.T) {
			got := cluster.Resolve(tc.input(t))

			assert.Equal(t, tc.camunda, got.CamundaImage)
			assert.Equal(t, tc.connectors, got.ConnectorsImage)
		})
	}
}

func TestOIDCClient(t *testing.T) {
	for name, tc := range map[string]struct {
		layers
		clientID, audience string
	}{
		"the platform's":          {layers{platform: `auth: {oidc: {clientId: shared}}`}, "shared", "shared"},
		"the cluster's":           {layers{platform: `auth: {oidc: {clientId: shared}}`, spec: `auth: {clientId: own}`}, "own", "own"},
		"the platform's audience": {layers{platform: `auth: {oidc: {clientId: shared, audience: all}}`, spec: `auth: {clientId: own}`}, "own", "all"},
		"the cluster's audience":  {layers{platform: `auth: {oidc: {clientId: shared, audience: all}}`, spec: `auth: {audience: one}`}, "shared", "one"},
	} {
		t.Run(name, func(t *testing.T) {
			in := tc.input(t)

			got := cluster.Resolve(in).OIDC

			assert.Equal(t, core.PublicClient{ClientID: tc.clientID, Audience: tc.audience}, got.PublicClient)
			assert.Equal(t, tc.input(t), in)
		})
	}
}
