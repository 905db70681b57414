package reconcile_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

const (
	published      = "True Healthy: The outputs are published"
	resourcesReady = "True Healthy: The resources are ready"
	storageInputs  = `inputs: {storageClassName: encrypted, objectStorageConfig: bucket, serviceAccountAnnotations: '{"role": "r"}'}`
)

// ask writes the request of my-cluster in a section, as a claim would. spec holds more fields of it.
func (s site) ask(section, registration, spec string) *plugins.PluginRequest {
	s.Helper()
	request := s.request(section)
	request.Spec = plugins.RequestSpec{
		Section: section, Registration: s.expand(registration), DeletionPolicy: plugins.DeletionPolicyDelete,
		ClaimRef: plugins.ClaimReference{Kind: plugins.ClaimKindCluster, Name: "my-cluster"},
		Target:   plugins.Target{Kind: "CamundaCluster", Name: "my-cluster", ServiceAccountName: "my-cluster-camunda"},
	}
	s.decode("{"+spec+"}", &request.Spec)
	s.create(request)
	return request
}

func (s site) databaseContract(name string) {
	s.Helper()
	s.apply(fmt.Sprintf(`{apiVersion: core.camunda.io/v1, kind: DatabaseConfig, metadata: {name: %s},
  spec: {serverRef: server, databaseName: db, credentialsSecretRef: {name: db}}}`, name))
}

func (s site) database(name string) *core.Database { return &core.Database{ObjectMeta: s.meta(name)} }

func (s site) awaitBlockedOn(request *plugins.PluginRequest, kind, name string) {
	s.Helper()
	want := fmt.Sprintf("False Blocked: waiting for core.camunda.io/v1/%s/%s/%s", kind, s.id, name)
	s.awaitCondition(request, "OutputsReady", want)
	assert.Equal(s, want, currentCondition(s, request, "Ready"))
	assert.Empty(s, request.Status.Outputs)
}

func (s site) awaitOutputs(request *plugins.PluginRequest, want map[string]string) {
	s.Helper()
	s.awaitCondition(request, "OutputsReady", published)
	assert.Equal(s, want, request.Status.Outputs)
}

func TestAnExistingContractIsPassedOnWhileItExists(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.pick("secondary-storage", "existing-secondary-storage", "{name: storage}"), s.pick("backup-storage", "existing-object-storage", "{name: bucket}"))
	storage, backups := s.request("secondary-storage"), s.request("backup-storage")
	s.awaitBlockedOn(storage, "SecondaryStorageConfig", "storage")
	s.awaitBlockedOn(backups, "ObjectStorageConfig", "bucket")

	s.storageContract("storage")
	s.awaitOutputs(storage, map[string]string{"secondaryStorageConfig": "storage"})
	s.awaitCondition(claim, "RequestsReady",
		"False OperationPending: waiting for the outputs of backup-storage (Blocked: waiting for core.camunda.io/v1/ObjectStorageConfig/$/bucket)")
	s.apply("{apiVersion: core.camunda.io/v1, kind: ObjectStorageConfig, metadata: {name: bucket}, spec: {type: S3, s3: {bucketName: backups, region: eu-west-1}}}")
	s.awaitOutputs(backups, map[string]string{"objectStorageConfig": "bucket"})
	assert.Equal(t, resourcesReady, currentCondition(t, backups, "Ready"))

	s.delete(&core.ObjectStorageConfig{ObjectMeta: s.meta("bucket")})
	s.awaitBlockedOn(backups, "ObjectStorageConfig", "bucket")
	s.delete(claim)
	s.awaitGone(claim)
	s.alive(&core.SecondaryStorageConfig{ObjectMeta: s.meta("storage")})
}

func TestExistingDatabaseConfigs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.databaseContract("a")
	request := s.ask("management-database", "existing-database-configs", "parameters: {keycloak: a, webModeler: b}")
	s.awaitBlockedOn(request, "DatabaseConfig", "b")
	s.databaseContract("b")
	s.awaitOutputs(request, map[string]string{"keycloakDatabaseConfig": "a", "webModelerDatabaseConfig": "b"})

	s.patch(request, "{spec: {parameters: {identity: a}}}")
	s.awaitCondition(request, "OutputsReady", `False InvalidParameters: keycloak and identity both name DatabaseConfig "a", and each needs a database of its own`)
}

func TestElasticsearch(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	request := s.ask("secondary-storage", "elasticsearch", storageInputs+`, parameters: {preset: p, releaseRef: $,
  overrides: {replicas: 3, storageSize: 20Gi, podLabels: {team: a}, resources: {limits: {cpu: 2}}, scheduling: {tolerations: [{key: storage, operator: Exists}]}}}`)
	made := s.elasticsearch()
	s.awaitSpec(made, `{presetRef: p, releaseRef: $, replicas: 3, storageSize: 20Gi, podLabels: {team: a}, resources: {limits: {cpu: "2"}},
  scheduling: {tolerations: [{key: storage, operator: Exists}]}, storageClassName: encrypted, snapshotStorageRef: bucket, secondaryStorageConfig: my-cluster-es,
  serviceAccount: {name: my-cluster-es-es, annotations: {role: r}}}`)
	assert.True(t, metav1.IsControlledBy(made, request))
	assert.Subset(t, made.Labels, map[string]string{"plugins.camunda.io/registration": "elasticsearch", "plugins.camunda.io/request": request.Name})
	s.awaitBlockedOn(request, "SecondaryStorageConfig", "my-cluster-es")

	s.storageContract("my-cluster-es")
	s.awaitOutputs(request, map[string]string{"secondaryStorageConfig": "my-cluster-es"})
	s.setReady(made, "False", "Degraded", "yellow")
	s.awaitCondition(request, "Ready", "False Degraded: ElasticsearchCluster my-cluster-es: yellow")
	s.setReady(made, "True", "Healthy", "green")
	s.awaitCondition(request, "Ready", resourcesReady)

	s.patch(request, "{spec: {inputs: {objectStorageConfig: null, serviceAccountAnnotations: null}, parameters: {overrides: {storageSize: 5Gi, resources: null, scheduling: null}}}}")
	s.awaitSpec(made, "{presetRef: p, releaseRef: $, replicas: 3, storageSize: 20Gi, podLabels: {team: a}, storageClassName: encrypted, secondaryStorageConfig: my-cluster-es}")
}

func TestAWaitForAContractNamesItsCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ section, registration, parameters, kind, name, contract string }{
		{"secondary-storage", "elasticsearch", "releaseRef: $", "ElasticsearchCluster", "my-cluster-es", "SecondaryStorageConfig/$/my-cluster-es"},
		{"secondary-storage", "database-server", "releaseRef: $", "DatabaseServer", "my-cluster-pg", "SecondaryStorageConfig/$/my-cluster-pg"},
		{"management-database", "management-database-server", "databases: [keycloak]", "DatabaseServer", "my-cluster-db", "DatabaseConfig/$/my-cluster-keycloak"},
	} {
		s := newSite(t)
		request := s.ask(c.section, c.registration, "parameters: {preset: p, "+c.parameters+"}")
		var made client.Object = &core.DatabaseServer{ObjectMeta: s.meta(c.name)}
		if c.kind == "ElasticsearchCluster" {
			made = s.elasticsearch()
		}
		s.awaitExists(made)
		s.setReady(made, "False", "NotInstalled", "install its operator")
		s.awaitCondition(request, "OutputsReady",
			fmt.Sprintf("False Blocked: waiting for core.camunda.io/v1/%s; %s %s: install its operator", c.contract, c.kind, c.name))
	}
}

func TestOverridesThatNoSchemaChecksAreInvalidParameters(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	request := s.ask("secondary-storage", "elasticsearch", `parameters: {preset: p, releaseRef: $, overrides: {resources: {limits: {cpu: "1e-999999999"}}}}`)
	s.awaitCondition(request, "OutputsReady", `False InvalidParameters: spec.parameters: "1e-999999999" is not a quantity such as 500m or 10Gi`)
	s.patch(request, "{spec: {parameters: {overrides: {resources: null, scheduling: {toleration: []}}}}}")
	s.awaitCondition(request, "Ready", `False InvalidParameters: spec.parameters: unknown field "overrides.scheduling.toleration"`)
	s.absent(s.elasticsearch())
}

func TestDatabaseServer(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	request := s.ask("secondary-storage", "database-server", storageInputs+", parameters: {preset: $, releaseRef: $, overrides: {instances: 2}}")
	server := &core.DatabaseServer{ObjectMeta: s.meta("my-cluster-pg")}
	const spec = "presetRef: $, releaseRef: $, instances: 2, storageClassName: encrypted, serviceAccount: {annotations: {role: r}}, databaseServerConfig: my-cluster-pg"
	s.awaitSpec(server, "{"+spec+"}")
	database := s.database("my-cluster")
	s.awaitExists(database)
	assert.Equal(t, core.DatabaseSpec{
		ServerRef: "my-cluster-pg", DatabaseName: "camunda", DatabaseConfig: "my-cluster", SecondaryStorageConfig: "my-cluster-pg",
	}, database.Spec)
	s.awaitBlockedOn(request, "SecondaryStorageConfig", "my-cluster-pg")

	s.storageContract("my-cluster-pg")
	s.awaitOutputs(request, map[string]string{"secondaryStorageConfig": "my-cluster-pg"})
	assert.Equal(t, []plugins.SummaryItem{{Severity: plugins.SeverityWarning, Fact: plugins.Fact{
		Label: "Backups", Value: s.expand(`the secondary storage is not backed up yet: DatabaseServerPreset "$" has no archive, so the bucket is not used`),
	}}}, request.Status.Summary)

	s.apply(`{apiVersion: core.camunda.io/v1, kind: DatabaseServerPreset, metadata: {name: $},
  spec: {server: {archive: {objectStorageRef: theirs, retentionPeriodDays: 7, baseBackupSchedule: "0 0 3 * * *"}}}}`)
	s.awaitSpec(server, "{"+spec+`, archive: {objectStorageRef: bucket, retentionPeriodDays: 7, baseBackupSchedule: "0 0 3 * * *"}}`)

	release := s.hold(database)
	s.delete(request)
	s.awaitCondition(request, "Ready", "False Deleting: The request is deleted after these objects are gone: Database my-cluster")
	s.alive(server)
	release()
	s.awaitGone(request)
	s.absent(server)
}

func TestManagementDatabaseServer(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	request := s.ask("management-database", "management-database-server", "inputs: {storageClassName: encrypted}, parameters: {preset: p, databases: [keycloak, webModeler]}")
	s.awaitSpec(&core.DatabaseServer{ObjectMeta: s.meta("my-cluster-db")}, `{presetRef: p, version: "17", storageClassName: encrypted, databaseServerConfig: my-cluster-db}`)
	s.awaitBlockedOn(request, "DatabaseConfig", "my-cluster-keycloak")
	modeler := s.database("my-cluster-web-modeler")
	s.read(t, modeler)
	assert.Equal(t, core.DatabaseSpec{ServerRef: "my-cluster-db", DatabaseName: "web_modeler", DatabaseConfig: "my-cluster-web-modeler"}, modeler.Spec)
	s.absent(s.database("my-cluster-identity"))

	s.databaseContract("my-cluster-keycloak")
	s.databaseContract("my-cluster-web-modeler")
	s.awaitOutputs(request, map[string]string{"keycloakDatabaseConfig": "my-cluster-keycloak", "webModelerDatabaseConfig": "my-cluster-web-modeler"})
	s.patch(request, "{spec: {parameters: {databases: [keycloak]}}}")
	s.awaitOutputs(request, map[string]string{"keycloakDatabaseConfig": "my-cluster-keycloak"})
	s.absent(modeler)
}

func TestBuiltInsHonourBothDeletionPolicies(t *testing.T) {
	t.Parallel()
	for registration, tc := range map[string]struct {
		section, parameters string
		creates             func(site) []client.Object
	}{
		"elasticsearch": {"secondary-storage", "releaseRef: $", func(s site) []client.Object { return []client.Object{s.elasticsearch()} }},
		"database-server": {"secondary-storage", "releaseRef: $", func(s site) []client.Object {
			return []client.Object{&core.DatabaseServer{ObjectMeta: s.meta("my-cluster-pg")}, s.database("my-cluster")}
		}},
		"management-database-server": {"management-database", "databases: [identity]", func(s site) []client.Object {
			return []client.Object{&core.DatabaseServer{ObjectMeta: s.meta("my-cluster-db")}, s.database("my-cluster-identity")}
		}},
	} {
		for _, policy := range []string{"Delete", "Orphan"} {
			t.Run(registration+"/"+policy, func(t *testing.T) {
				t.Parallel()
				s := newSite(t)
				request := s.ask(tc.section, registration, fmt.Sprintf("deletionPolicy: %s, parameters: {preset: p, %s}", policy, tc.parameters))
				created := tc.creates(s)
				s.awaitExists(created...)
				s.delete(request)
				s.awaitGone(request)
				if policy == "Delete" {
					s.absent(created...)
					return
				}
				s.alive(created...)
				for _, kept := range created {
					assert.Empty(t, kept.GetOwnerReferences())
					assert.Equal(t, request.Name, kept.GetLabels()[plugins.LabelRequest])
				}
			})
		}
	}
}

func TestABuiltInLeavesAUsersObjectAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.apply("{apiVersion: core.camunda.io/v1, kind: ElasticsearchCluster, metadata: {name: my-cluster-es}, spec: {presetRef: theirs, secondaryStorageConfig: theirs}}")
	request := s.ask("secondary-storage", "elasticsearch", "parameters: {preset: p, releaseRef: $}")
	s.awaitConditionLike(request, "OutputsReady", "^False Blocked: ElasticsearchCluster my-cluster-es already exists")
	s.delete(request)
	s.awaitGone(request)
	theirs := s.elasticsearch()
	s.alive(theirs)
	assert.Equal(t, "theirs", theirs.Spec.PresetRef)
}
