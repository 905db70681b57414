package workloads_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// storageOption is one way for the claim "shop" to get its secondary storage.
type storageOption struct {
	registration string
	// parameter is what the Environment sets for the option.
	parameter string
	// provide plays the backend's operator. It returns the address that the brokers must be given.
	provide func(space) (address string)
	// orphans is what the deletion policy Orphan leaves of all that the claim caused.
	orphans []string
}

var storageOptions = []storageOption{
	{
		registration: "existing-secondary-storage",
		parameter:    "name: {value: mine}",
		provide:      func(s space) string { return "https://" + s.host("mine") },
	},
	{
		registration: "elasticsearch",
		parameter:    "preset: {value: $NS}",
		provide: func(s space) string {
			eck := eckObject(s.name, "shop-es")
			s.report(eck, "{health: green}")
			s.secretOf(eck, "shop-es-es-http-certs-public", "ca.crt", "pem")
			return "https://" + s.host("shop-es-es-http") + ":9200"
		},
		orphans: []string{
			"ElasticsearchCluster/shop-es", "Elasticsearch/shop-es", "SecondaryStorageConfig/shop-es", "ServiceAccount/shop-es-es",
			"Secret/shop-es-es-user", "Secret/shop-es-es-roles", "Secret/shop-es-es-http-certs-public",
		},
	},
	{
		registration: "database-server",
		parameter:    "preset: {value: $NS}",
		provide: func(s space) string {
			server, cnpg := startPostgres(s.t, s.host("shop-pg-rw")), cnpgObject(s.name, "shop-pg")
			s.report(cnpg, healthyServer)
			s.secretOf(cnpg, "shop-pg-superuser", "username", "postgres", "password", superuserPassword)
			s.ready(s.ref("Database", "shop"), "True/Healthy")
			require.NoError(s.t, s.logIn(server, "shop-credentials", "camunda", "CREATE TABLE t ()"))
			return "jdbc:postgresql://" + s.host("shop-pg-rw") + ":5432/camunda"
		},
		orphans: []string{
			"DatabaseServer/shop-pg", "Cluster/shop-pg", "DatabaseServerConfig/shop-pg", "ServiceAccount/shop-pg-postgres", "Secret/shop-pg-superuser",
			"Database/shop", "DatabaseConfig/shop", "SecondaryStorageConfig/shop-pg", "Secret/shop-credentials", "Secret/shop-backup-credentials",
		},
	},
}

func TestClaimEndsInWorkloads(t *testing.T) {
	t.Parallel()
	for _, option := range storageOptions {
		for name, tc := range map[string]struct {
			policy string
			backup bool
			disown bool
			left   []string
		}{
			"adopted again, deleted":        {policy: "Delete", disown: true},
			"with backup storage, orphaned": {policy: "Orphan", backup: true, left: option.orphans},
		} {
			t.Run(option.registration+" "+name, func(t *testing.T) {
				t.Parallel()
				s := newSpace(t)
				s.offer(option)
				before := s.inventory()

				claim := s.claim(option, tc.policy, tc.backup)
				address := option.provide(s)
				brokers := s.rollOut(1)
				message := s.ready(claim, "True/Healthy")
				assert.Equal(t, tc.backup, strings.Contains(message, "the secondary storage is not backed up yet"), message)
				assert.Contains(t, fmt.Sprint(brokers.Spec.Template.Spec.Containers[0].Env), " "+address+" ")
				caused := s.inventory().without(before)
				s.checkConventions(caused)

				camunda := s.ref("CamundaCluster", "shop")
				s.patch(camunda, "metadata: {annotations: {suspension-hold.camunda.io/restore: a restore runs}}")
				s.rollOut(0)
				s.ready(camunda, "False/SuspensionHeld", "a restore runs")
				s.field(camunda, "status.gateway", "null")
				s.ready(claim, "False/Updating", "SuspensionHeld", "a restore runs")

				s.patch(camunda, "metadata: {annotations: {suspension-hold.camunda.io/restore: null}}")
				s.rollOut(1)
				s.ready(claim, "True/Healthy")
				s.field(camunda, "status.gateway.restEndpoint", "http://shop-gateway.$NS.svc:8080")

				if tc.disown {
					s.disown(caused)
				}
				s.delete(claim)
				for _, name := range slices.Sorted(maps.Keys(caused)) {
					if !slices.Contains(tc.left, name) {
						cluster.AwaitGone(t, caused[name])
					}
				}
				after := s.inventory()
				assert.ElementsMatch(t, append(slices.Collect(maps.Keys(before)), tc.left...), slices.Collect(maps.Keys(after)))
				assert.Empty(t, after.garbage(), "the garbage collector will still delete these")
			})
		}
	}
}

// offer sets up what a platform team would, and a contract of each kind that the tenant could select.
func (s space) offer(option storageOption) {
	s.t.Helper()
	s.core("CamundaPlatformConfig", s.name, "{}")
	s.core("CamundaRelease", s.name, "{version: 8.9.0, elasticsearch: {version: 9.2.0}, databaseServer: {version: '17'}}")
	s.core("CamundaClusterPreset", s.name, "{cluster: {}}")
	s.core("ElasticsearchClusterPreset", s.name, "{cluster: {replicas: 1, storageSize: 1Gi}}")
	s.core("DatabaseServerPreset", s.name, "{server: {storageSize: 1Gi}}")
	environment := s.apply("fleet.camunda.io/v1alpha1", "Environment", s.name, fmt.Sprintf(`{platformConfigRef: $NS,
		presets: {camundaCluster: [$NS], elasticsearchCluster: [$NS], databaseServer: [$NS]}, releases: {allowed: [$NS], default: $NS},
		sections: {secondary-storage: {allowed: [%[1]s]}, backup-storage: {allowed: [existing-object-storage]}},
		parameters: {%[1]s: {%[2]s}, existing-object-storage: {name: {value: bucket}}}}`, option.registration, option.parameter))
	s.patch(untyped("v1", "Namespace", "", s.name), "metadata: {labels: {fleet.camunda.io/environment: "+s.name+"}}")
	s.ready(environment, "True/Healthy")

	s.secret("mine", "username", "u", "password", "p")
	s.core("SecondaryStorageConfig", "mine", "{type: elasticsearch, elasticsearch: {endpoint: 'https://mine.$NS.svc', credentialsSecretRef: {name: mine}}}")
	s.core("ObjectStorageConfig", "bucket", "{type: S3, s3: {bucketName: b, region: r}}")
	s.await(untyped("v1", "ServiceAccount", s.name, "default"))
}

func (s space) claim(option storageOption, policy string, backup bool) *unstructured.Unstructured {
	s.t.Helper()
	selections := "{section: secondary-storage, registration: " + option.registration + "}"
	if backup {
		selections += ", {section: backup-storage, registration: existing-object-storage}"
	}
	return s.apply("fleet.camunda.io/v1alpha1", "CamundaClusterClaim", "shop", "{presetRef: $NS, deletionPolicy: "+policy+", plugins: ["+selections+"]}")
}

// secretOf writes a Secret as the operator of owner would.
func (s space) secretOf(owner client.Object, name string, pairs ...string) {
	s.t.Helper()
	kind := owner.GetObjectKind().GroupVersionKind()
	s.patch(s.secret(name, pairs...), fmt.Sprintf("metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s}]}",
		kind.GroupVersion(), kind.Kind, owner.GetName(), owner.GetUID()))
}

// rollOut waits until the brokers and the gateway are asked for that many replicas, and reports them ready.
func (s space) rollOut(replicas int) (brokers appsv1.StatefulSet) {
	s.t.Helper()
	for _, workload := range []*unstructured.Unstructured{
		untyped("apps/v1", "StatefulSet", s.name, "shop-zeebe"),
		untyped("apps/v1", "Deployment", s.name, "shop-gateway"),
	} {
		s.field(workload, "spec.replicas", fmt.Sprint(replicas))
		s.report(workload, fmt.Sprintf("{observedGeneration: %d, replicas: %[2]d, updatedReplicas: %[2]d, readyReplicas: %[2]d}", workload.GetGeneration(), replicas))
	}
	require.NoError(s.t, cluster.Client.Get(s.t.Context(), client.ObjectKey{Namespace: s.name, Name: "shop-zeebe"}, &brokers))
	return brokers
}
