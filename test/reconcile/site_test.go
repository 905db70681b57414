package reconcile_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// A site is one test's namespace, with a preset, a release, a platform config
// and an Environment of the same name. In its YAML, $ stands for that name.
type site struct {
	*testing.T
	id string
}

// newSite admits every claim, so that the reconciler gets to see the bad ones.
func newSite(t *testing.T) site {
	t.Helper()
	s := emptySite(t)
	s.apply(`
{apiVersion: v1, kind: Namespace, metadata: {name: $, labels: {fleet.camunda.io/environment: $, fleetgate.io/enforcement: Warn}}}
---
{apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: $}, spec: {cluster: {}}}
---
{apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: $}, spec: {version: 8.9.0}}
---
{apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: $}, spec: {}}`)
	return s
}

func emptySite(t *testing.T) site {
	t.Helper()
	s := site{T: t, id: "t" + rand.String(9)}
	t.Cleanup(func() {
		require.NoError(t, client.IgnoreNotFound(cluster.Client.Delete(context.Background(), s.environment())))
	})
	return s
}

func (s site) expand(text string) string { return strings.ReplaceAll(text, "$", s.id) }

func (s site) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.id, Name: s.expand(name)}
}

func (s site) global(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: s.expand(name)} }

func (s site) environment() *fleet.Environment { return &fleet.Environment{ObjectMeta: s.global("$")} }

// request names the request of my-cluster in a section.
func (s site) request(section string) *plugins.PluginRequest {
	return &plugins.PluginRequest{ObjectMeta: s.meta("my-cluster-" + section)}
}

func (s site) cluster() *core.CamundaCluster {
	return &core.CamundaCluster{ObjectMeta: s.meta("my-cluster")}
}

func (s site) apply(documents string) {
	s.Helper()
	cluster.Apply(s, s.id, s.expand(documents))
}

func (s site) decode(text string, into any) {
	s.Helper()
	require.NoError(s, yaml.UnmarshalStrict([]byte(s.expand(text)), into))
}

func (s site) json(text string) []byte {
	s.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(s.expand(text)))
	require.NoError(s, err)
	return encoded
}

func (s site) patch(obj client.Object, patch string) {
	s.Helper()
	require.NoError(s, cluster.Client.Patch(s.Context(), obj, client.RawPatch(types.MergePatchType, s.json(patch))))
}

func (s site) patchStatus(obj client.Object, status string) {
	s.Helper()
	require.NoError(s, cluster.Client.Status().Patch(s.Context(), obj, client.RawPatch(types.MergePatchType, s.json("{status: "+status+"}"))))
}

func (s site) create(obj client.Object) {
	s.Helper()
	require.NoError(s, cluster.Client.Create(s.Context(), obj))
}

func (s site) delete(obj client.Object, opts ...client.DeleteOption) {
	s.Helper()
	require.NoError(s, cluster.Client.Delete(s.Context(), obj, opts...))
}

// option registers "$-<name>", which only the test serves, and selects it. spec holds more fields of the registration.
func (s site) option(name, section, spec string) fleet.Selection {
	s.Helper()
	registration := &plugins.PluginRegistration{ObjectMeta: s.global("$-" + name), Spec: plugins.RegistrationSpec{
		Sections:         []string{s.expand(section)},
		Label:            name,
		Mode:             plugins.ModeOptional,
		ServiceAccount:   plugins.ServiceAccountReference{Namespace: "plugins", Name: "test"},
		DeletionPolicies: []plugins.DeletionPolicy{plugins.DeletionPolicyDelete, plugins.DeletionPolicyOrphan},
	}}
	s.decode("{"+spec+"}", &registration.Spec)
	s.create(registration)
	return fleet.Selection{Section: s.expand(section), Registration: registration.Name}
}

func (s site) pick(section, registration, parameters string) fleet.Selection {
	s.Helper()
	return s.with(fleet.Selection{Section: section, Registration: registration}, parameters)
}

func (s site) with(selection fleet.Selection, parameters string) fleet.Selection {
	s.Helper()
	selection.Parameters = &apiextensionsv1.JSON{Raw: s.json(parameters)}
	return selection
}

// existingStorage selects a secondary storage whose outputs come by themselves.
func (s site) existingStorage() fleet.Selection {
	s.Helper()
	s.storageContract("my-storage-config")
	return s.pick("secondary-storage", "existing-secondary-storage", "{name: my-storage-config}")
}

func (s site) storageContract(name string) {
	s.Helper()
	s.apply(fmt.Sprintf(`{apiVersion: core.camunda.io/v1, kind: SecondaryStorageConfig, metadata: {name: %s},
  spec: {type: elasticsearch, elasticsearch: {endpoint: "https://es.example.com", credentialsSecretRef: {name: es}}}}`, name))
}

// allow creates an Environment that allows the selections and their parameters. spec holds more fields of it.
func (s site) allow(spec string, selections ...fleet.Selection) *fleet.Environment {
	s.Helper()
	env := s.environment()
	s.decode("{platformConfigRef: $, presets: {camundaCluster: [$]}, releases: {allowed: [$], default: $}}", &env.Spec)
	env.Spec.Sections, env.Spec.Parameters = map[string]fleet.SectionPolicy{}, map[string]fleet.ParameterPolicies{}
	for _, selection := range selections {
		env.Spec.Sections[selection.Section] = fleet.SectionPolicy{Allowed: append(env.Spec.Sections[selection.Section].Allowed, selection.Registration)}
		var parameters map[string]json.RawMessage
		require.NoError(s, json.Unmarshal(cmp.Or(selection.Parameters, &apiextensionsv1.JSON{Raw: []byte("{}")}).Raw, &parameters))
		editable := fleet.ParameterPolicies{}
		for name := range parameters {
			editable[name] = fleet.ParameterPolicy{ClaimEditable: true}
		}
		env.Spec.Parameters[selection.Registration] = editable
	}
	s.decode("{"+spec+"}", &env.Spec)
	s.create(env)
	return env
}

// claim creates my-cluster. spec holds more fields of it.
func (s site) claim(spec string, selections ...fleet.Selection) *fleet.CamundaClusterClaim {
	s.Helper()
	return s.claimNamed("my-cluster", spec, selections...)
}

func (s site) claimNamed(name, spec string, selections ...fleet.Selection) *fleet.CamundaClusterClaim {
	s.Helper()
	claim := &fleet.CamundaClusterClaim{ObjectMeta: s.meta(name), Spec: fleet.ClaimSpec{PresetRef: core.Ref(s.id), Plugins: selections}}
	s.decode("{"+spec+"}", &claim.Spec)
	s.create(claim)
	return claim
}

// order allows the selections and claims them.
func (s site) order(spec string, selections ...fleet.Selection) *fleet.CamundaClusterClaim {
	s.Helper()
	s.allow("", selections...)
	return s.claim(spec, selections...)
}

func (s site) registration(name string) *plugins.PluginRegistration {
	return &plugins.PluginRegistration{ObjectMeta: s.global(name)}
}

func (s site) section(name, selection string) {
	s.Helper()
	s.apply(fmt.Sprintf(`{apiVersion: plugins.camunda.io/v1alpha1, kind: PluginSection, metadata: {name: %s},
  spec: {label: Test, selection: %s, appliesTo: [CamundaClusterClaim]}}`, name, selection))
}

func (s site) release(name, version string) {
	s.Helper()
	s.apply(fmt.Sprintf("{apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: %s}, spec: {version: %s}}", name, version))
}

// requests names all that the namespace has.
func (s site) requests() []string {
	s.Helper()
	var list plugins.PluginRequestList
	require.NoError(s, cluster.Client.List(s.Context(), &list, client.InNamespace(s.id)))
	var names []string
	for _, request := range list.Items {
		names = append(names, request.Name)
	}
	return names
}

// newElasticsearch selects a secondary storage that creates something. Its contract exists already.
func (s site) newElasticsearch() fleet.Selection {
	s.Helper()
	s.storageContract("my-cluster-es")
	return s.pick("secondary-storage", "elasticsearch", "{preset: $}")
}

func (s site) elasticsearch() *core.ElasticsearchCluster {
	return &core.ElasticsearchCluster{ObjectMeta: s.meta("my-cluster-es")}
}
