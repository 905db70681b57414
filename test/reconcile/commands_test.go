package reconcile_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/explain"
	"github.com/fleetgate/fleetgate/internal/scaffold"
	"github.com/fleetgate/fleetgate/test/testcluster"
)

func (s site) scaffold() (string, error) {
	text, err := scaffold.Claim(s.Context(), cluster.Client, client.ObjectKey{Namespace: s.id, Name: "my-cluster"})
	return strings.ReplaceAll(text, s.id, "$"), err
}

// offer registers an option and plays its plugin, until it is both Accepted and Ready.
func (s site) offer(name, section, spec string) {
	s.Helper()
	registration := s.registration(s.option(name, section, spec).Registration)
	s.awaitCondition(registration, "Accepted", allChecksPassed)
	s.patchStatus(registration, "{conditions: ["+condition(registration, "Accepted", "True", "Healthy", "All checks passed")+", "+
		condition(registration, "Ready", "True", "Healthy", "")+"]}")
}

func TestNewOffersWhatIsAllowedAcceptedAndReady(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.patch(s.namespace(), "{metadata: {labels: {fleetgate.io/enforcement: Deny}}}")
	s.offer("key", "encryption-key", "")
	s.offer("ingress", "access", readsKey+`, description: "Two\nlines: here", deletionPolicies: [Delete], choices: [{name: edge, specs: [{label: Zones, value: "3"}]}],
  parameters: {type: object, required: [class], properties: {class: {type: string}, tls: {type: string, enum: ["on", "off"], default: "on"}}}`)
	s.offer("forbidden", "access", "")
	s.option("unready", "access", "")
	s.option("unaccepted", "access", `operatorVersions: ">9"`)
	s.setReady(s.registration("$-unaccepted"), "True", "Healthy", "")
	s.awaitConditionLike(s.registration("$-unaccepted"), "Accepted", "^False")
	s.awaitConditionLike(s.registration("elasticsearch"), "Ready", "^True")
	s.allow(`presets: {camundaCluster: [$, large]}, releases: {allowed: [$, next], default: $}, sections: {
    encryption-key: {allowed: [$-key]},
    secondary-storage: {required: true, default: elasticsearch, allowed: [elasticsearch]},
    access: {default: $-unready, allowed: [$-ingress, $-unready, $-unaccepted]},
    management-database: {required: true, allowed: [management-database-server]}},
  parameters: {
    elasticsearch: {preset: {value: es-s}, overrides: {claimEditable: true}},
    $-ingress: {tls: {claimEditable: true}, class: {claimEditable: true, allowed: [{name: "true", label: Public, value: a}, {name: vpn, label: Private, value: b}]}}}`)

	text, err := s.scaffold()
	require.NoError(t, err)
	assert.Equal(t, `## Remove the "# " of a line to use it. Options are fixed once the claim exists; their parameters are not.
apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata:
  name: my-cluster
  namespace: $
spec:
  presetRef: $ # Or: large
  # releaseRef: $ # Unset, it follows the Environment's default. Or: next
  # deletionPolicy: Delete # The default. Or: Orphan
  plugins:
    ## Encryption key (at most one). The key that other options encrypt the cluster's data with
    # - section: encryption-key
    #   registration: $-key # key
    ## Secondary storage (exactly one). Where the cluster keeps the data that its web applications query
    - section: secondary-storage
      registration: elasticsearch # New Elasticsearch cluster. Runs an Elasticsearch cluster for the claim, through ECK
      # parameters:
      #   overrides: {} # Fields that replace those of the preset. Fields: podLabels, replicas, resources, scheduling, storageSize
    ## Access (at most one). How users and clients reach the cluster from outside
    ## The default, $-unready, is not Accepted and Ready now
    # - section: access
    #   registration: $-ingress # ingress. Two lines: here
    #   ## Needs an option of encryption-key
    #   ## Needs deletionPolicy: Delete
    #   parameters:
    #     class: "true" # Required. Choices: true (Public), vpn (Private)
    #     tls: "on" # Choices: "on", "off"
    #   ## Offers edge. Zones: 3
`, text)

	uncommented := regexp.MustCompile(`(?m)^( *)# `).ReplaceAllString(text, "$1")
	for _, document := range []string{text, uncommented} {
		claim := testcluster.Objects(t, s.expand(document))[0]
		assert.NoError(t, cluster.Client.Create(t.Context(), claim, client.DryRunAll, client.FieldValidation("Strict")))
	}
}

func TestNewWithoutAnEnvironmentSelectsTheDefaultMode(t *testing.T) {
	s := newSite(t)
	_, err := s.scaffold()
	require.ErrorContains(t, err, s.expand(`no Environment "$" exists, so nothing is offered there`))

	s.patch(s.namespace(), "{metadata: {labels: {fleet.camunda.io/environment: null}}}")
	for _, name := range []string{"elasticsearch", "existing-secondary-storage"} {
		s.awaitCondition(s.registration(name), "Accepted", allChecksPassed)
		s.awaitConditionLike(s.registration(name), "Ready", "^True")
	}
	text, err := s.scaffold()
	require.NoError(t, err)
	var claim fleet.CamundaClusterClaim
	s.decode(text, &claim)
	assert.Equal(t, []fleet.Selection{{Section: "secondary-storage", Registration: "elasticsearch"}}, claim.Spec.Plugins)
	assert.NotEmpty(t, claim.Spec.PresetRef)
	assert.NotEmpty(t, claim.Spec.ReleaseRef)
	assert.NotEmpty(t, claim.Spec.PlatformConfigRef)
	assert.Contains(t, text, "## Cannot be used until an Environment gives the parameter preset")
	assert.Contains(t, text, "#   registration: existing-secondary-storage")
}

func (s site) plan(claim *fleet.CamundaClusterClaim) *explain.Report {
	s.Helper()
	s.read(s, claim)
	report, err := explain.Claim(s.Context(), cluster.Client, claim)
	require.NoError(s, err)
	return report
}

func TestPlanOfAStoredClaim(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim := s.order("", s.option("volumes", "volume-encryption", readsKey), s.existingStorage(), s.option("key", "encryption-key", "parameterValues: {bits: 256}"))
	s.publish("encryption-key", "{keyRef: k}")
	s.awaitCondition(claim, "RequestsReady", "False OperationPending: waiting for the outputs of volume-encryption")
	s.patch(s.environment(), "{spec: {deletionPolicy: Orphan, parameters: {$-key: {bits: {value: 512}}}, sections: {volume-encryption: null}}}")

	assert.Equal(t, s.expand(`Claim $/my-cluster

Requests, in order:
  1. my-cluster-secondary-storage (reports its outputs)
     option: existing-secondary-storage in secondary-storage
     for: ServiceAccount my-cluster-camunda
     parameter name: "my-storage-config", from the claim
  2. my-cluster-encryption-key (reports its outputs)
     option: $-key in encryption-key
     for: ServiceAccount my-cluster-camunda
     parameter bits: 256, from the recorded policy
  3. my-cluster-volume-encryption (reports no outputs)
     option: $-volumes in volume-encryption
     for: ServiceAccount my-cluster-camunda
     input key: "k", from encryption-key/keyRef

Cluster:
  CamundaCluster my-cluster (to be created)
    connectors:
      serviceAccount:
        name: my-cluster-connectors
    platformConfigRef: $
    presetRef: $
    releaseRef: $
    serviceAccount:
      name: my-cluster-camunda
    storageRef: my-storage-config
    zeebe:
      storageClassName: <volume-encryption/storageClassName>

Policy:
  deletion policy: Delete, by default
  recorded from Environment $; today's, from Environment $, differs:
    deletionPolicy: recorded "Delete", today "Orphan"
    parameters.$-key.bits.value: recorded 256, today 512
    sections.volume-encryption.allowed: recorded ["$-volumes"], today unset
  today's would refuse the claim: NotAllowed: registration "$-volumes" is not allowed in section "volume-encryption"

Waiting:
  my-cluster-volume-encryption has no answer, and PluginRegistration $-volumes is not Ready: see that its plugin runs
`), s.plan(claim).String())

	s.apply("{apiVersion: core.camunda.io/v1, kind: CamundaCluster, metadata: {name: my-cluster}, spec: {platformConfigRef: $, storageRef: theirs}}")
	assert.Equal(t, []string{"CamundaCluster my-cluster already exists and has no owner; delete it or use another name"}, s.plan(claim).Blockers)

	s.hold(s.request("encryption-key"))
	s.delete(claim)
	s.awaitCondition(claim, "Ready", waitsFor+"PluginRequest my-cluster-encryption-key")
	assert.Equal(t, []string{"The claim is deleted after these objects are gone: PluginRequest my-cluster-encryption-key"}, s.plan(claim).Waits)
}

func TestPlanTellsAClusterThatRefusesFromOneThatWaits(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	claim, made := s.order("", s.existingStorage()), s.cluster()
	s.awaitExists(made)
	s.setReady(made, "False", "MissingSecret", "not yet")
	s.awaitConditionLike(claim, "Ready", "MissingSecret")
	assert.Empty(t, s.plan(claim).Blockers)

	s.setReady(made, "False", "VersionDowngradeRefused", "too low")
	s.awaitConditionLike(claim, "Ready", "VersionDowngradeRefused")
	assert.Equal(t, []string{"the cluster is not ready: VersionDowngradeRefused: too low; the claim's spec.allowVersionDowngrade does that"}, s.plan(claim).Blockers)

	claim.Spec.AllowVersionDowngrade = "8.9.0"
	claim.Generation++
	edited, err := explain.Claim(t.Context(), cluster.Client, claim)
	require.NoError(t, err)
	assert.Empty(t, edited.Blockers, "the edit may be the remedy")
}

func TestPlanOfAFileOnACluster(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.awaitCondition(s.applyExample(), "Ready", clusterCreated)
	reports, err := explain.Files(t.Context(), testcluster.Objects(t, s.expand(`{apiVersion: fleet.camunda.io/v1alpha1, kind: CamundaClusterClaim,
  metadata: {name: my-cluster}, spec: {presetRef: $, deletionPolicy: Orphan, plugins: [
    {section: secondary-storage, registration: existing-secondary-storage, parameters: {name: another}},
    {section: backup-storage, registration: existing-object-storage, parameters: {name: my-backup-bucket}},
    {section: cloud-identity, registration: aws-pod-identity}]}}`)), s.id, cluster.Client)
	require.NoError(t, err)
	require.Len(t, reports, 1)
	assert.Subset(t, reports[0].Requests, []string{"1. my-cluster-secondary-storage (to be changed)", "2. my-cluster-backup-storage (reports its outputs)"})
	assert.Contains(t, reports[0].Cluster, "CamundaCluster my-cluster (exists)")
	assert.Contains(t, reports[0].Policy, s.expand("recorded from Environment $; the same as today's"))
	assert.Empty(t, reports[0].Blockers)
}
