package reconcile_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/fleetgate/fleetgate/controllers/plugin"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// serve runs p as the plugin of "$-a".
func (s site) serve(p plugin.Plugin) {
	p.Registration = s.id + "-a"
	if p.Provision == nil {
		p.Provision = func(context.Context, *plugin.Request) (plugin.Result, error) {
			return plugin.Result{Outputs: map[string]string{"objectStorageConfig": "bucket"}}, nil
		}
	}
	s.Cleanup(cluster.MustRunManager(manager.Options{}, func(ctx context.Context, mgr manager.Manager) error { return plugin.Serve(ctx, mgr, p) }))
}

func TestGrantsFollowTheirTemplatesAndInputs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.option("a", "backup-storage", `inputs: [{name: key, from: encryption-key/keyRef}],
  outputs: [{key: objectStorageConfig}],
  parameters: {type: object, properties: {path: {type: string}, tier: {type: string, default: cold}}},
  grantTemplates: [
    {name: bucket, format: aws-iam-statement, template: {Resource: [
      "{{ .namespace }}/{{ .claim }}/{{ .request }}/{{ .serviceAccount }}", "{{ .outputs.objectStorageConfig }}/{{ .parameters.tier }}/{{ .parameters.path }}"]}},
    {name: key, format: aws-iam-statement, requiresInputs: [key], template: {Action: "kms:Decrypt"}}]`)
	s.serve(plugin.Plugin{})
	request := s.ask("backup-storage", "$-a", `parameters: {path: 'a", "*'}`)
	bucket, key := &plugins.Grant{ObjectMeta: s.meta(request.Name + "-bucket")}, &plugins.Grant{ObjectMeta: s.meta(request.Name + "-key")}

	s.awaitSpec(bucket, `{cluster: {name: my-cluster}, template: bucket, format: aws-iam-statement,
  fragment: {Resource: [$/my-cluster/my-cluster-backup-storage/my-cluster-camunda, 'bucket/cold/a", "*']}}`)
	assert.Equal(t, map[string]string{
		"plugins.camunda.io/registration": s.id + "-a", "plugins.camunda.io/request": request.Name, "plugins.camunda.io/cluster": "my-cluster",
	}, bucket.Labels)
	s.setReady(bucket, "False", "OverCeiling", "too much")
	s.awaitCondition(request, "Ready", "False GrantRejected: Grant my-cluster-backup-storage-bucket is not ready: OverCeiling: too much")
	assert.Equal(t, published, currentCondition(t, request, "OutputsReady"))
	s.absent(key)

	s.setReady(bucket, "True", "Healthy", "")
	s.awaitCondition(request, "Ready", resourcesReady)
	s.patch(request, "{spec: {parameters: {path: another}}}")
	s.awaitConditionLike(request, "Ready", "^False GrantRejected: .* has not answered")

	s.patch(request, "{spec: {inputs: {key: k}}}")
	s.awaitExists(key)
	s.patch(request, "{spec: {inputs: null}}")
	s.awaitGone(key)
	s.delete(request)
	s.awaitGone(request, bucket)
}

func TestTheExamplePluginAppliesTheGrantsOfAnother(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	bucket := s.option("a", "backup-storage", `grantTemplates: [{name: bucket, format: aws-iam-statement, template: {Resource: "arn:aws:s3:::{{ .request }}"}}]`)
	s.serve(plugin.Plugin{})
	claim := s.order("", bucket, fleet.Selection{Section: "cloud-identity", Registration: "aws-pod-identity"})
	s.awaitCondition(s.request("backup-storage"), "Ready", resourcesReady)
	template := &corev1.ConfigMap{ObjectMeta: s.meta("my-cluster-cloud-identity")}
	s.read(t, template)
	assert.Contains(t, template.Data["template.json"], "arn:aws:s3:::my-cluster-backup-storage")

	s.delete(claim)
	s.awaitGone(claim)
	s.absent(template)
}

func TestGrantsOfTheLongestNamesAreValidAndDistinct(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var templates []string
	// With the request's name, the third and fourth are cut at their dot and hyphen.
	for _, name := range []string{
		strings.Repeat("t", 253), strings.Repeat("t", 252) + "u", strings.Repeat("t", 27) + ".long-enough", strings.Repeat("t", 27) + "-long-enough", "Not a name!",
	} {
		templates = append(templates, fmt.Sprintf("{name: %q, format: aws-iam-statement, template: {Effect: Allow}}", name))
	}
	s.option("a", "backup-storage", "grantTemplates: ["+strings.Join(templates, ", ")+"]")
	s.serve(plugin.Plugin{})
	request := s.ask("backup-storage", "$-a", "target: {name: "+strings.Repeat("c", 253)+"}")
	s.awaitConditionLike(request, "Ready", "^False GrantRejected: .* has not answered")

	var grants plugins.GrantList
	require.NoError(t, cluster.Client.List(t.Context(), &grants, client.InNamespace(s.id)))
	assert.Len(t, grants.Items, len(templates))
}

func TestAnUnhealthyPluginServesNothingAndKeepsAccepted(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.option("a", "backup-storage", "")
	var healthy atomic.Bool
	s.serve(plugin.Plugin{Health: func(context.Context) error {
		if healthy.Load() {
			return nil
		}
		return &plugin.Problem{Reason: "NoCredentials", Message: "the role is missing"}
	}})
	request, registration := s.ask("backup-storage", "$-a", ""), s.registration("$-a")
	s.awaitCondition(registration, "Ready", "False NoCredentials: the role is missing")
	s.awaitCondition(registration, "Accepted", allChecksPassed)
	s.read(t, request)
	assert.Empty(t, request.Finalizers)

	healthy.Store(true)
	s.patch(registration, "{metadata: {labels: {asked: again}}}")
	s.awaitOutputs(request, map[string]string{"objectStorageConfig": "bucket"})
	s.awaitCondition(registration, "Ready", "True Healthy: The plugin serves the requests of this registration")
	assert.Equal(t, allChecksPassed, currentCondition(t, registration, "Accepted"))
}

func TestAnErrorKeepsTheOutputsAndIsRetried(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.option("a", "backup-storage", "")
	var down atomic.Bool
	cloud := func() error {
		if down.Load() {
			return errors.New("throttled")
		}
		return nil
	}
	s.serve(plugin.Plugin{
		Provision: func(context.Context, *plugin.Request) (plugin.Result, error) {
			return plugin.Result{Outputs: map[string]string{"objectStorageConfig": "bucket"}}, cloud()
		},
		Release: func(context.Context, *plugin.Request) ([]string, error) { return nil, cloud() },
	})
	request := s.ask("backup-storage", "$-a", "")
	s.awaitCondition(request, "Ready", resourcesReady)

	down.Store(true)
	s.patch(request, "{metadata: {labels: {asked: again}}}")
	s.awaitCondition(request, "Ready", "False Error: throttled")
	s.awaitOutputs(request, map[string]string{"objectStorageConfig": "bucket"})
	s.delete(request)
	s.awaitDeleting(request)
	s.awaitCondition(request, "Ready", "False Error: throttled")
	down.Store(false)
	s.awaitGone(request)
}
