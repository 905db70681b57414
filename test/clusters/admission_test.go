package clusters_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/fleetgate/fleetgate/crds"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/test/effects"
	"github.com/fleetgate/fleetgate/webhooks"
)

func TestEveryCoreKindIsWalkedOrAlwaysWarnedAbout(t *testing.T) {
	t.Parallel()
	gate := webhooks.New(webhooks.Options{Cached: effects.Objects{}, Controllers: true}).Handlers()["/validate/warn"]
	definitions, err := crds.Definitions()
	require.NoError(t, err)

	for _, crd := range definitions {
		if crd.Spec.Group != core.GroupVersion.Group {
			continue
		}
		kind := crd.Spec.Names.Kind
		response := gate.Handle(t.Context(), admission.Request{AdmissionRequest: admissionv1.AdmissionRequest{
			Operation: admissionv1.Create,
			Kind:      metav1.GroupVersionKind(core.GroupVersion.WithKind(kind)),
			Object:    runtime.RawExtension{Raw: []byte(`{"spec": {}}`)},
		}})
		warned := strings.Contains(strings.Join(response.Warnings, "\n"), "NotActedOn")
		assert.NotEqual(t, effects.Walks(kind), warned, "%s is walked, or else gets the warning with an empty spec; it got %q", kind, response.Warnings)
	}
}

// The server stops a rule that costs too much, so the limits must be reachable.
// These objects are too large to write down as rule cases.
func TestTheLargestObjectsAreAdmitted(t *testing.T) {
	t.Parallel()
	const maxVariables, maxURL = 4096, 8192
	n := emptyTenant(t)
	variables := func(count int) core.Env {
		env := make([]corev1.EnvVar, count)
		for i := range env {
			env[i] = corev1.EnvVar{Name: fmt.Sprint("V", i), ValueFrom: &corev1.EnvVarSource{}}
		}
		return core.Env{ExtraEnv: env}
	}
	url := func(length int) string {
		return "https://" + strings.Repeat("a", length-len("https:///auth")) + "/auth"
	}

	for name, build := range map[string]func(extra int) client.Object{
		"variables of a cluster": func(extra int) client.Object {
			workload := core.Workload{Env: variables(maxVariables)}
			component := core.Component{Workload: workload}
			return &core.CamundaCluster{ObjectMeta: n.named("large"), Spec: core.ClusterSpec{
				PlatformConfigRef: "platform", StorageRef: "search", Env: variables(maxVariables + extra),
				Zeebe: core.Zeebe{Workload: workload}, Connectors: core.Connectors{Workload: workload},
				Gateway: component, Operate: component, Tasklist: component, Admin: component,
			}}
		},
		"address of Optimize": func(extra int) client.Object {
			return &core.CamundaOptimize{ObjectMeta: n.named("large"), Spec: core.CamundaOptimizeSpec{
				Version: "8.9.0", ManagementAuthRef: "management", ClusterRef: core.NameRef{Name: "orders"},
				ExternalURL: core.OptimizeURL(url(maxURL + extra)),
			}}
		},
		"variables and addresses of a management plane": func(extra int) client.Object {
			app := core.App{Version: "8.9.0", ExternalURL: url(maxURL)}
			return &core.CamundaManagementCluster{ObjectMeta: n.named("large"), Spec: core.CamundaManagementClusterSpec{
				PlatformConfigRef: "platform",
				IdentityProvider:  core.IdentityProvider{Keycloak: &core.Keycloak{App: app, DatabaseConfigRef: "keycloak"}},
				Identity: core.ManagementIdentity{
					App: app, Workload: core.Workload{Env: variables(maxVariables + extra)},
					DatabaseConfigRef: "identity", Admin: core.IdentityAdmin{Username: "admin"},
				},
			}}
		},
	} {
		require.NoError(t, plane.Client.Create(t.Context(), build(0), client.DryRunAll), name)
		assert.ErrorContains(t, plane.Client.Create(t.Context(), build(1), client.DryRunAll), "Too ", name)
	}

	// Its rule compares the whole spec on each update.
	backup := &core.LogicalBackupRDBMS{ObjectMeta: n.named("large"), Spec: core.LogicalBackupRDBMSSpec{
		ClusterRef: core.NameRef{Name: "orders"},
		Dump:       &core.DumpPod{ExtraEnv: variables(maxVariables).ExtraEnv},
	}}
	require.NoError(t, plane.Client.Create(t.Context(), backup))
	n.patch(backup, `metadata: {labels: {keep: "true"}}`)
}
