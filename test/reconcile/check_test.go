package reconcile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const choices = `parameters: {$-a: {size: {claimEditable: true, allowed: [{name: s, label: S, value: 1}, {name: l, label: L, value: 9}]}}}`

func TestAFailedCheckCreatesNothing(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		arrange func(site) *fleet.CamundaClusterClaim
		want    string
		// correct removes the cause without an edit of the claim, where that is possible.
		correct func(site)
	}{
		"no label": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				s.allow("")
				s.patch(s.namespace(), "{metadata: {labels: {fleet.camunda.io/environment: null}}}")
				return s.claim("")
			},
			want:    `NoEnvironment: namespace "$" has no label fleet.camunda.io/environment, and an Environment exists`,
			correct: func(s site) { s.patch(s.namespace(), "{metadata: {labels: {fleet.camunda.io/environment: $}}}") },
		},
		"no such Environment": {
			arrange: func(s site) *fleet.CamundaClusterClaim { return s.claim("") },
			want:    `UnknownEnvironment: namespace "$" has the label fleet.camunda.io/environment=$, and no Environment "$" exists`,
			correct: func(s site) { s.allow("") },
		},
		"no such default release": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				s.allow("releases: {allowed: [$-new], default: $-new}")
				return s.claim("")
			},
			want:    `InvalidReference: the claim names objects that do not exist: CamundaRelease "$-new"`,
			correct: func(s site) { s.release("$-new", "8.9.1") },
		},
		"parameters that are a list": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				option := s.option("a", "access", "")
				s.allow("", option)
				return s.claim("", s.with(option, "[1]"))
			},
			want: `NotAllowed: the parameters of the selection of section "access" are not a JSON object`,
		},
		"an option of another section": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				return s.order("", fleet.Selection{Section: "access", Registration: s.option("a", "encryption-key", "").Registration})
			},
			want:    `NotAllowed: PluginRegistration "$-a" does not serve section "access"`,
			correct: func(s site) { s.patch(s.registration("$-a"), "{spec: {sections: [access]}}") },
		},
		"two options where one fits": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				s.section("$", "One")
				return s.order("", s.option("a", "$", ""), s.option("b", "$", ""))
			},
			want:    `NotAllowed: section "$" takes one option, and the claim selects "$-a" and "$-b"`,
			correct: func(s site) { s.section("$", "Many") },
		},
		"two requests of one name": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				s.section("$", "Many")
				s.section("$-$-a", "One")
				return s.order("", s.option("a", "$", ""), s.option("b", "$-$-a", ""))
			},
			want: `NotAllowed: the selections $/$-a and $-$-a/$-b get the same request name "my-cluster-$-$-a"`,
		},
		"an unlisted preset": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				s.allow("presets: {camundaCluster: [other]}")
				return s.claim("")
			},
			want:    `NotAllowed: CamundaClusterPreset "$" is not in spec.presets.camundaCluster of Environment "$"`,
			correct: func(s site) { s.patch(s.environment(), "{spec: {presets: {camundaCluster: [$]}}}") },
		},
		"an unlisted release": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				s.release("$-new", "8.9.1")
				return s.order("releaseRef: $-new")
			},
			want:    `NotAllowed: CamundaRelease "$-new" is not in spec.releases.allowed of Environment "$"`,
			correct: func(s site) { s.patch(s.environment(), "{spec: {releases: {allowed: [$, $-new]}}}") },
		},
		"a section of management claims": {
			arrange: func(s site) *fleet.CamundaClusterClaim { return s.order("", s.option("a", "management-database", "")) },
			want:    `NotAllowed: section "management-database" does not apply to a CamundaClusterClaim`,
		},
		"an unlisted registration": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				s.allow("")
				return s.claim("", s.option("a", "access", ""))
			},
			want:    `NotAllowed: registration "$-a" is not allowed in section "access"`,
			correct: func(s site) { s.patch(s.environment(), "{spec: {sections: {access: {allowed: [$-a]}}}}") },
		},
		"an empty required section": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				s.section("$", "One")
				s.allow("sections: {$: {required: true, allowed: [any]}}")
				return s.claim("")
			},
			want: `NotAllowed: section "$" is required, and the claim selects nothing in it`,
			correct: func(s site) {
				s.patch(&plugins.PluginSection{ObjectMeta: s.global("$")}, "{spec: {appliesTo: [CamundaManagementClusterClaim]}}")
			},
		},
		"a fixed parameter": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				option := s.option("a", "access", "claimEditable: [size]")
				s.allow("", option)
				return s.claim("", s.with(option, "{size: 1}"))
			},
			want:    `NotAllowed: parameter "size" of registration "$-a" is not claim-editable`,
			correct: func(s site) { s.patch(s.environment(), "{spec: {parameters: {$-a: {size: {claimEditable: true}}}}}") },
		},
		"a value in place of a choice": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				option := s.option("a", "access", "")
				s.allow(choices, option)
				return s.claim("", s.with(option, "{size: 1}"))
			},
			want: `NotAllowed: parameter "size" of registration "$-a" takes a name of its choices or a list of names`,
		},
		"an unknown choice": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				option := s.option("a", "access", "")
				s.allow(choices, option)
				return s.claim("", s.with(option, "{size: xl}"))
			},
			want: `NotAllowed: parameter "size" of registration "$-a" has the name "xl", which is not one of s, l`,
		},
		"Orphan in the claim": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				return s.order("deletionPolicy: Orphan", s.option("a", "access", "deletionPolicies: [Delete]"))
			},
			want:    orphanUnsupported,
			correct: func(s site) { s.patch(s.registration("$-a"), "{spec: {deletionPolicies: [Delete, Orphan]}}") },
		},
		"Orphan in the Environment": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				option := s.option("a", "access", "deletionPolicies: [Delete]")
				s.allow("deletionPolicy: Orphan", option)
				return s.claim("", option)
			},
			want:    orphanUnsupported,
			correct: func(s site) { s.patch(s.environment(), "{spec: {deletionPolicy: Delete}}") },
		},
		"a field of a slot": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				return s.order(`cluster: {externalUrl: "https://example.com"}`, s.option("a", "access", ""))
			},
			want: `SlotConflict: spec.cluster.externalUrl is filled by section "access", so the claim cannot set it`,
		},
		"an input without a source": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				return s.order("", s.option("a", "access", "inputs: [{name: key, from: encryption-key/keyRef, required: true}]"))
			},
			want: `MissingInput: registration "$-a" of section "access" needs the input "key" from encryption-key/keyRef, ` +
				`and the claim selects nothing in section "encryption-key"`,
			correct: func(s site) { s.patch(s.registration("$-a"), "{spec: {inputs: null}}") },
		},
		"a cycle": {
			arrange: func(s site) *fleet.CamundaClusterClaim {
				return s.order("",
					s.option("a", "encryption-key", "inputs: [{name: url, from: access/externalUrl}]"),
					s.option("b", "access", "inputs: [{name: key, from: encryption-key/keyRef}]"))
			},
			want:    "WiringCycle: the inputs of these sections form a cycle: access, encryption-key",
			correct: func(s site) { s.patch(s.registration("$-a"), "{spec: {inputs: null}}") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			claim := tc.arrange(s)
			s.awaitCondition(claim, "Ready", "False "+tc.want)
			assert.Len(t, claim.Status.Conditions, 1)
			assert.Nil(t, claim.Status.ResolvedPolicy)
			assert.Empty(t, claim.Finalizers)
			assert.Empty(t, s.requests())
			s.absent(s.cluster())

			if tc.correct != nil {
				tc.correct(s)
				s.awaitPassed(claim)
			}
		})
	}
}

const orphanUnsupported = `NotAllowed: the deletion policy is Orphan, and these registrations do not support it: PluginRegistration "$-a" of section "access"`

func TestAClaimNoticesEachObjectThatItNames(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	selection := fleet.Selection{Section: s.id, Registration: s.id + "-a"}
	s.allow("presets: {camundaCluster: [$-b]}, releases: {allowed: [$, $-b]}", selection)
	claim := s.claim("presetRef: $-b, releaseRef: $-b, platformConfigRef: $-b", selection)

	missing := []string{`CamundaClusterPreset "$-b"`, `CamundaRelease "$-b"`, `CamundaPlatformConfig "$-b"`, `PluginSection "$"`, `PluginRegistration "$-a"`}
	for i, create := range []func(){
		func() {
			s.apply("{apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: $-b}, spec: {cluster: {}}}")
		},
		func() { s.release("$-b", "8.9.1") },
		func() {
			s.apply("{apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: $-b}, spec: {}}")
		},
		func() { s.section("$", "One") },
		func() { s.option("a", "$", "") },
	} {
		s.awaitCondition(claim, "Ready", "False InvalidReference: the claim names objects that do not exist: "+strings.Join(missing[i:], ", "))
		create()
	}
	s.awaitPassed(claim)

	s.delete(s.registration("$-a"))
	s.awaitCondition(claim, "Ready", `False InvalidReference: the claim names objects that do not exist: PluginRegistration "$-a"`)
	s.alive(s.request("$"))
}

func (s site) namespace() *corev1.Namespace { return &corev1.Namespace{ObjectMeta: s.global("$")} }
