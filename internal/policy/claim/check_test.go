package claim_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy/claim"
)

const storage = "secondary-storage"

func jsonOf(text string) *apiextensionsv1.JSON { return &apiextensionsv1.JSON{Raw: []byte(text)} }

func validInput() claim.Input {
	in := claim.Input{
		Claim:           &fleet.CamundaClusterClaim{ObjectMeta: metav1.ObjectMeta{Name: "orders"}, Spec: fleet.ClaimSpec{PresetRef: "small"}},
		EnvironmentName: "production",
		Environment: &fleet.Environment{Spec: fleet.EnvironmentSpec{
			Presets:    fleet.Presets{CamundaCluster: []string{"small"}},
			Sections:   map[string]fleet.SectionPolicy{},
			Parameters: map[string]fleet.ParameterPolicies{},
		}},
		Preset:        &core.CamundaClusterPreset{},
		Sections:      map[string]*plugins.PluginSection{},
		Registrations: map[string]*plugins.PluginRegistration{},
	}
	selectOption(&in, storage, "database")
	return in
}

// selectOption creates, allows and selects an option that needs an output of each given section.
func selectOption(in *claim.Input, section, name string, reads ...string) {
	registration := &plugins.PluginRegistration{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: plugins.RegistrationSpec{Sections: []string{section}}}
	for _, source := range reads {
		registration.Spec.Inputs = append(registration.Spec.Inputs, plugins.Input{Name: source, From: source + "/out", Required: true})
	}
	in.Registrations[name] = registration
	in.Sections[section] = &plugins.PluginSection{Spec: plugins.SectionSpec{Selection: plugins.SelectionOne, AppliesTo: []plugins.ClaimKind{plugins.ClaimKindCluster}}}
	in.Environment.Spec.Sections[section] = fleet.SectionPolicy{Allowed: append(in.Environment.Spec.Sections[section].Allowed, name)}
	in.Claim.Spec.Plugins = append(in.Claim.Spec.Plugins, fleet.Selection{Section: section, Registration: name})
}

func TestCheckReportsEveryFaultAndFailsWithTheFirst(t *testing.T) {
	for name, tc := range map[string]struct {
		edit func(*claim.Input)
		want []string
	}{
		"valid": {func(*claim.Input) {}, nil},
		"no label": {
			func(in *claim.Input) { in.EnvironmentName, in.Environment, in.AnyEnvironment = "", nil, true },
			[]string{"NoEnvironment metadata.namespace"},
		},
		"no Environment anywhere": {func(in *claim.Input) { in.EnvironmentName, in.Environment = "", nil }, nil},
		"an unknown Environment judges nothing": {
			func(in *claim.Input) { in.Environment, in.Claim.Spec.PresetRef = nil, "huge" },
			[]string{"UnknownEnvironment metadata.namespace"},
		},
		"a preset that is neither there nor listed": {
			func(in *claim.Input) { in.Claim.Spec.PresetRef, in.Preset = "huge", nil },
			[]string{"InvalidReference spec.presetRef", "NotAllowed spec.presetRef"},
		},
		"a recorded policy outranks the Environment": {
			func(in *claim.Input) {
				in.Claim.Status.ResolvedPolicy = &fleet.ResolvedPolicy{Sections: in.Environment.Spec.Sections}
				in.Environment.Spec.Sections = nil
			}, nil,
		},
		"one fault of each kind": {
			func(in *claim.Input) {
				selectOption(in, "a", "first", "b")
				selectOption(in, "b", "second", "a", "absent")
				in.Sections["a"].Spec.Slot = plugins.SlotExternalAccess
				in.Claim.Spec.Cluster = &core.ClusterSpec{ExternalURL: "https://orders.example"}
				in.Claim.Spec.DeletionPolicy = plugins.DeletionPolicyOrphan
			},
			[]string{"NotAllowed spec.deletionPolicy", "SlotConflict spec.cluster.externalUrl", "MissingInput spec.plugins[2].registration", "WiringCycle spec.plugins"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := validInput()
			tc.edit(&in)
			result := claim.Check(t.Context(), in)
			var got []string
			for _, v := range result.Violations {
				got = append(got, string(v.Reason)+" "+v.Field)
			}
			require.Equal(t, tc.want, got)
			if tc.want == nil {
				assert.Nil(t, result.Failure)
			} else {
				assert.Equal(t, result.Violations[0].Reason, result.Failure.Reason)
			}
		})
	}
}

func TestRequestsComeAfterWhatTheyRead(t *testing.T) {
	in := validInput()
	selectOption(&in, "volumes", "encrypted", "key")
	selectOption(&in, "access", "ingress")
	selectOption(&in, "key", "kms", storage)
	var order []string
	for _, request := range claim.Check(t.Context(), in).Order {
		order = append(order, request.Name)
	}
	assert.Equal(t, []string{"orders-secondary-storage", "orders-access", "orders-key", "orders-volumes"}, order)
}

func TestACycleNamesOnlyItsOwnSections(t *testing.T) {
	in := validInput()
	selectOption(&in, "bystander", "third", "b")
	selectOption(&in, "b", "second", "a")
	selectOption(&in, "a", "first", "b")
	assert.Equal(t, "the inputs of these sections form a cycle: a, b", claim.Check(t.Context(), in).Failure.Message)
}

func TestRequestNames(t *testing.T) {
	nameOf := func(registration string) string {
		in := validInput()
		selectOption(&in, "extras", registration)
		in.Sections["extras"].Spec.Selection = plugins.SelectionMany
		return claim.Check(t.Context(), in).Requests[1].Name
	}
	fits := strings.Repeat("x", 63-len("orders-extras-"))
	assert.Equal(t, "orders-extras-"+fits, nameOf(fits))
	assert.Regexp(t, `^orders-extras-x{40}-[0-9a-f]{8}$`, nameOf(fits+"a"))
	assert.NotEqual(t, nameOf(fits+"a"), nameOf(fits+"b"))
	assert.Regexp(t, `^orders-extras-x{39}-[0-9a-f]{8}$`, nameOf(fits[:39]+"."+fits[:20]), "a cut at a dot")
}

func TestEachParameterComesFromItsStrongestSource(t *testing.T) {
	in := validInput()
	in.Release = &core.CamundaRelease{}
	in.Environment.Spec.Releases.Default = "stable"
	in.Environment.Spec.Parameters["database"] = fleet.ParameterPolicies{
		"b":    {Value: jsonOf(`2`)},
		"c":    {Value: jsonOf(`2`), ClaimEditable: true},
		"size": {ClaimEditable: true, Allowed: []fleet.ParameterChoice{{Name: "large", Value: *jsonOf(`{"gb":100}`)}}},
	}
	registration := &in.Registrations["database"].Spec
	registration.Parameters = jsonOf(`{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {"releaseRef": {"type": "string"}}}`)
	registration.ParameterValues = jsonOf(`{"a": 1, "b": 1, "c": 1}`)
	in.Claim.Spec.Plugins[0].Parameters = jsonOf(`{"c": 9007199254740993, "size": "large"}`)

	result := claim.Check(t.Context(), in)
	require.Empty(t, result.Violations)
	assert.Equal(t, []claim.Parameter{
		{Name: "a", Value: []byte(`1`), Source: claim.FromRegistration},
		{Name: "b", Value: []byte(`2`), Source: claim.FromEnvironment},
		{Name: "c", Value: []byte(`9007199254740993`), Source: claim.FromClaim},
		{Name: "releaseRef", Value: []byte(`"stable"`), Source: claim.FromRelease},
		{Name: "size", Value: []byte(`{"gb":100}`), Source: claim.FromClaim},
	}, result.Requests[0].Parameters)
}

func TestALaterSchemaBlocksOnlyWhatChanges(t *testing.T) {
	in := validInput()
	in.Environment.Spec.Parameters["database"] = fleet.ParameterPolicies{"days": {ClaimEditable: true}}
	in.Registrations["database"].Spec.Parameters = jsonOf(`{"type": "object", "properties": {"days": {"type": "integer", "maximum": 30}}}`)
	in.Previous = map[claim.Option]*apiextensionsv1.JSON{{Section: storage, Registration: "database"}: jsonOf(`{"days": 90}`)}
	for days, passes := range map[string]bool{"90": true, "30": true, "91": false} {
		in.Claim.Spec.Plugins[0].Parameters = jsonOf(`{"days": ` + days + `}`)
		assert.Equal(t, passes, claim.Check(t.Context(), in).Failure == nil, days)
	}
}
