package clusters_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestEveryComponentGetsPodsUnderRestrictedPodSecurity(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	unrestricted := &corev1.Pod{ObjectMeta: n.named("root"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "a"}}}}
	n.create(`
serviceAccount: {annotations: {example.com/role: brokers}}
zeebe: {replicas: 2}
operate: {mode: Standalone}
tasklist: {mode: Standalone}
admin: {mode: Standalone}
connectors: {enabled: true, version: 8.9.0}`)

	n.awaitHealthy()

	require.ErrorContains(t, plane.Client.Create(t.Context(), unrestricted), "violates PodSecurity")
	for _, pod := range n.awaitPods("zeebe", "zeebe", "gateway", "operate", "tasklist", "admin", "connectors") {
		if pod.Labels["camunda.io/component"] == "connectors" {
			assert.NotEqual(t, "orders-camunda", pod.Spec.ServiceAccountName)
		} else {
			assert.Equal(t, "orders-camunda", pod.Spec.ServiceAccountName)
		}
	}
	assert.Equal(t, n.expand("orders-gateway.$NS.svc:26500"), n.cluster.Status.Gateway.GRPCEndpoint)
	assert.Equal(t, n.expand("http://orders-gateway.$NS.svc:9600"), n.cluster.Status.Management.Endpoint)

	n.change(`spec: {serviceAccount: null, gateway: {mode: Embedded}, operate: null, tasklist: null, admin: null, connectors: null}`)

	n.awaitHealthy()
	n.awaitPods("zeebe", "zeebe")
	n.await("GatewayReady", "Disabled")
	assert.Equal(t, n.expand("orders-zeebe.$NS.svc:26500"), n.cluster.Status.Gateway.GRPCEndpoint)
	plane.AwaitGone(t, &corev1.Service{ObjectMeta: n.named("orders-gateway")})
	plane.AwaitGone(t, &corev1.ServiceAccount{ObjectMeta: n.named("orders-camunda")})
}

func TestTheLongestNameGetsPods(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.cluster.Name = strings.Repeat("a", 253)

	n.create(``)

	n.awaitHealthy()
	n.awaitPods("zeebe", "gateway")
}

func TestAPodThatFailsIsReported(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(``)
	n.awaitHealthy()
	broker := &corev1.Pod{ObjectMeta: n.named("orders-zeebe-0")}

	require.NoError(t, plane.Client.Status().Patch(t.Context(), broker, n.mergePatch(`status: {conditions: [{type: Ready, status: "False"}]}`)))
	n.await("Ready", "Failing", "StatefulSet orders-zeebe has 0 of 1 replicas ready")

	n.remove(broker)
	n.awaitHealthy()
}

func TestDriftIsUndoneAndForeignFieldsStay(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(``)
	n.awaitHealthy()
	gateway := &appsv1.Deployment{ObjectMeta: n.named("orders-gateway")}

	n.patch(gateway, `{metadata: {labels: {team: shop}}, spec: {replicas: 0, revisionHistoryLimit: 2}}`)

	plane.Await(t, gateway, func(c *assert.CollectT) { assert.EqualValues(c, 1, *gateway.Spec.Replicas) })
	assert.Equal(t, "shop", gateway.Labels["team"])
	assert.EqualValues(t, 2, *gateway.Spec.RevisionHistoryLimit)
}

func TestASettledClusterWritesNothingButItsStatus(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.create(`{serviceAccount: {}, zeebe: {resources: {limits: {cpu: 0.5}}}, extraEnv: [{name: EMPTY}], connectors: {enabled: true, version: 8.9.0}}`)
	n.awaitHealthy()
	// Each new generation forces a whole reconciliation, and this field changes no object.
	n.change(`spec: {documentStorageRef: first}`)
	n.awaitHealthy()
	writes.take(n.namespace)

	n.change(`spec: {documentStorageRef: second}`)
	n.awaitHealthy()

	made := writes.take(n.namespace)
	require.NotEmpty(t, made)
	for _, request := range made {
		assert.True(t, strings.HasSuffix(request, "/camundaclusters/orders/status"), request)
	}
}

func TestAnObjectOfSomebodyElseIsLeftAlone(t *testing.T) {
	t.Parallel()
	n := newTenant(t)
	n.apply(`{apiVersion: v1, kind: Secret, metadata: {name: orders-camunda-admin}, stringData: {token: theirs}}`)

	n.create(``)

	n.await("Ready", "Blocked", "Secret orders-camunda-admin already exists")
	assert.Equal(t, map[string][]byte{"token": []byte("theirs")}, n.secret("orders-camunda-admin").Data)
	n.remove(n.secret("orders-camunda-admin"))
	n.awaitHealthy()
}

func TestAWorkloadThatTheServerRefusesIsReported(t *testing.T) {
	t.Parallel()
	n := newTenant(t)

	n.create(`podLabels: {team: not a label}`)
	n.await("Ready", "Error", "spec.template.labels")

	n.change(`spec: {podLabels: null}`)
	n.awaitHealthy()
}
