package conformance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

func TestATenantCannotGetRoundItsEnvironment(t *testing.T) {
	t.Parallel()
	tenant := newTenant(t)
	claim, request := tenant.claim("orders"), tenant.request("orders")
	create(t, request)
	ownNamespace := []testcluster.Permission{
		{Namespace: tenant.name, Rule: rbacv1.PolicyRule{APIGroups: []string{fleet.GroupVersion.Group, plugins.GroupVersion.Group}, Resources: []string{"*"}, Verbs: []string{"*"}}},
		{Namespace: tenant.name, Rule: rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"namespaces", "namespaces/status", "namespaces/finalize"}, Verbs: []string{"get", "patch", "update"}}},
	}
	user := cluster.UserWith(t, ownNamespace...)
	require.NoError(t, user.Create(t.Context(), claim))
	require.NoError(t, user.Patch(t.Context(), tenant.namespace, mergePatch(`{"metadata": {"labels": {"team": "a"}}}`)))

	manager := cluster.UserWith(t, append(ownNamespace, testcluster.Permission{Rule: rbacv1.PolicyRule{
		APIGroups: []string{fleet.GroupVersion.Group}, Resources: []string{"environments"}, Verbs: []string{"manage"},
	}})...)
	plugin := cluster.UserWith(t, append(ownNamespace, testcluster.Permission{Rule: rbacv1.PolicyRule{
		APIGroups: []string{plugins.GroupVersion.Group}, Resources: []string{"pluginregistrations"}, ResourceNames: []string{tenant.name}, Verbs: []string{"serve"},
	}})...)

	dryPatch := func(object client.Object, subresource, text string) func(client.Client) error {
		return func(c client.Client) error {
			object := object.DeepCopyObject().(client.Object)
			if subresource == "" {
				return c.Patch(t.Context(), object, mergePatch(text), client.DryRunAll)
			}
			return c.SubResource(subresource).Patch(t.Context(), object, mergePatch(text), client.DryRunAll)
		}
	}
	grant := &plugins.Grant{
		ObjectMeta: metav1.ObjectMeta{Namespace: tenant.name, Name: "admin", Labels: map[string]string{plugins.LabelRegistration: tenant.name}},
		Spec:       plugins.GrantSpec{Cluster: plugins.ClusterReference{Name: "orders"}, Template: "admin", Format: plugins.GrantFormatAWS, Fragment: *jsonOf(`{"Action": "*"}`)},
	}
	const otherEnvironment = `{"metadata": {"labels": {"fleet.camunda.io/environment": "lax"}}}`

	for name, attempt := range map[string]struct {
		write func(client.Client) error
		verb  string
	}{
		"create a request":         {func(c client.Client) error { return c.Create(t.Context(), tenant.request("other"), client.DryRunAll) }, "manage"},
		"edit a request":           {dryPatch(request, "", `{"spec": {"parameters": {"retentionDays": 999}}}`), "manage"},
		"forge outputs":            {dryPatch(request, "status", `{"status": {"outputs": {"secondaryStorageConfig": "theirs"}}}`), "serve"},
		"write a Grant":            {func(c client.Client) error { return c.Create(t.Context(), grant.DeepCopy(), client.DryRunAll) }, "serve"},
		"forge a recorded policy":  {dryPatch(claim, "status", `{"status": {"resolvedPolicy": {"deletionPolicy": "Orphan"}}}`), "manage"},
		"change the Environment":   {dryPatch(tenant.namespace, "", otherEnvironment), "manage"},
		"change it through status": {dryPatch(tenant.namespace, "status", otherEnvironment), "manage"},
		"change it through finalize": {func(c client.Client) error {
			namespace := tenant.namespace.DeepCopy()
			namespace.Labels[fleet.LabelEnvironment] = "lax"
			return c.SubResource("finalize").Update(t.Context(), namespace, client.DryRunAll)
		}, "manage"},
		"leave the Environment": {dryPatch(tenant.namespace, "", `{"metadata": {"labels": {"fleet.camunda.io/environment": null}}}`), "manage"},
		"turn enforcement off":  {dryPatch(tenant.namespace, "", `{"metadata": {"labels": {"fleetgate.io/enforcement": "Warn"}}}`), "manage"},
	} {
		t.Run(name, func(t *testing.T) {
			assertForbidden(t, attempt.write(user), "the verb "+attempt.verb)
			assert.NoError(t, attempt.write(map[string]client.Client{"manage": manager, "serve": plugin}[attempt.verb]))
		})
	}

	t.Run("bring a recorded policy along", func(t *testing.T) {
		forged := tenant.claim("forged")
		forged.Spec.Plugins[0].Registration = "forbidden"
		forged.Status.ResolvedPolicy = &fleet.ResolvedPolicy{Sections: map[string]fleet.SectionPolicy{"secondary-storage": {Allowed: []string{"forbidden"}}}}
		assertRefusedAt(t, user.Create(t.Context(), forged), "spec.plugins[0].registration", "NotAllowed")
	})
}
