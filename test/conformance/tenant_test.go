package conformance_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/crds/builtin"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const retentionSchema = `{"type": "object", "properties": {"retentionDays": {"type": "integer", "minimum": 1}}}`

// A tenant is a namespace with a policy of its own. All its objects share one name.
type tenant struct {
	name         string
	namespace    *corev1.Namespace
	environment  *fleet.Environment
	registration *plugins.PluginRegistration
	preset       *core.CamundaClusterPreset
	release      *core.CamundaRelease
	platform     *core.CamundaPlatformConfig
}

// draftTenant stores nothing.
func draftTenant() *tenant {
	name := "tenant-" + rand.String(8)
	meta := metav1.ObjectMeta{Name: name}
	return &tenant{
		name:      name,
		namespace: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{fleet.LabelEnvironment: name}}},
		environment: &fleet.Environment{ObjectMeta: meta, Spec: fleet.EnvironmentSpec{
			PlatformConfigRef: name,
			Presets:           fleet.Presets{CamundaCluster: []string{name}},
			Releases:          fleet.Releases{Allowed: []string{name}, Default: name},
			Sections:          map[string]fleet.SectionPolicy{builtin.SectionSecondaryStorage: {Allowed: []string{name}}},
			Parameters:        map[string]fleet.ParameterPolicies{name: {"retentionDays": {ClaimEditable: true}}},
		}},
		registration: &plugins.PluginRegistration{ObjectMeta: meta, Spec: plugins.RegistrationSpec{
			Sections:         []string{builtin.SectionSecondaryStorage},
			Label:            "Storage",
			Mode:             plugins.ModeOptional,
			ServiceAccount:   plugins.ServiceAccountReference{Namespace: "plugins", Name: name},
			DeletionPolicies: []plugins.DeletionPolicy{plugins.DeletionPolicyDelete},
			Parameters:       jsonOf(retentionSchema),
		}},
		preset:   &core.CamundaClusterPreset{ObjectMeta: meta},
		release:  &core.CamundaRelease{ObjectMeta: meta, Spec: core.CamundaReleaseSpec{Version: "8.9.0"}},
		platform: &core.CamundaPlatformConfig{ObjectMeta: meta},
	}
}

func newTenant(t *testing.T) *tenant {
	t.Helper()
	tenant := draftTenant()
	create(t, tenant.namespace)
	create(t, tenant.policy()...)
	return tenant
}

func (n *tenant) policy() []client.Object {
	return []client.Object{n.preset, n.release, n.platform, n.registration, n.environment}
}

// claim is one that the tenant's policy allows.
func (n *tenant) claim(name string) *fleet.CamundaClusterClaim {
	return &fleet.CamundaClusterClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: n.name, Name: name},
		Spec: fleet.ClaimSpec{
			PresetRef: core.Ref(n.name),
			Plugins:   []fleet.Selection{{Section: builtin.SectionSecondaryStorage, Registration: n.name, Parameters: jsonOf(`{"retentionDays": 7}`)}},
		},
	}
}

// request is what the claim of that name stands for.
func (n *tenant) request(claim string) *plugins.PluginRequest {
	return &plugins.PluginRequest{
		ObjectMeta: metav1.ObjectMeta{Namespace: n.name, Name: claim + "-" + builtin.SectionSecondaryStorage},
		Spec: plugins.RequestSpec{
			Section:        builtin.SectionSecondaryStorage,
			Registration:   n.name,
			ClaimRef:       plugins.ClaimReference{Kind: plugins.ClaimKindCluster, Name: claim},
			DeletionPolicy: plugins.DeletionPolicyDelete,
			Target:         plugins.Target{Kind: "CamundaCluster", Name: claim},
		},
	}
}

func jsonOf(text string) *apiextensionsv1.JSON { return &apiextensionsv1.JSON{Raw: []byte(text)} }

func create(t *testing.T, objects ...client.Object) {
	t.Helper()
	for _, object := range objects {
		require.NoError(t, cluster.Client.Create(t.Context(), object))
	}
}
