package webhooks

import (
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	celld "github.com/fleetgate/fleetgate/crds/celld/v1alpha1"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	fleet "github.com/fleetgate/fleetgate/crds/fleet/v1alpha1"
	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
	"github.com/fleetgate/fleetgate/internal/policy"
)

// A kind is one row of the table.
type kind struct {
	resource  schema.GroupVersionResource
	prototype client.Object
	// rules are all that can be reported. If one denies, the kind's webhook fails closed.
	rules []rule
	// check is nil for a kind that has webhooks of its own.
	check func(*Gate, context.Context, client.Reader, write) ([]policy.Violation, error)
	// impact names the claims that an update or a delete harms.
	impact func(context.Context, client.Reader, write) ([]policy.Violation, error)
}

var reservations = kind{
	resource:  celld.GroupVersion.WithResource("celldstoragereservations"),
	prototype: &celld.CelldStorageReservation{},
	rules:     reservationRules,
}

var kinds = []kind{
	{fleet.GroupVersion.WithResource("camundaclusterclaims"), &fleet.CamundaClusterClaim{}, claimRules, (*Gate).checkClaim, nil},
	{fleet.GroupVersion.WithResource("environments"), &fleet.Environment{}, environmentRules, (*Gate).checkEnvironment, environmentImpact},
	{plugins.GroupVersion.WithResource("pluginregistrations"), &plugins.PluginRegistration{}, registrationRules, (*Gate).checkRegistration, registrationImpact},
	{plugins.GroupVersion.WithResource("pluginrequests"), &plugins.PluginRequest{}, requestRules, (*Gate).checkRequest, nil},
	{plugins.GroupVersion.WithResource("grants"), &plugins.Grant{}, []rule{referencesExist}, (*Gate).checkGrant, nil},
	reservations,

	coreKind("camundaclusters", &core.CamundaCluster{}, referencesExist, secretsExist, mergedSpecRuns, clusterCanFollow, fieldsActedOn),
	coreKind("camundaclusterpresets", &core.CamundaClusterPreset{}, fieldsActedOn, notInUse),
	coreKind("camundareleases", &core.CamundaRelease{}, versionSupported, notInUse),
	coreKind("camundaplatformconfigs", &core.CamundaPlatformConfig{}, secretsExist, fieldsActedOn, notInUse),
	coreKind("secondarystorageconfigs", &core.SecondaryStorageConfig{}, referencesExist, secretsExist),
	coreKind("objectstorageconfigs", &core.ObjectStorageConfig{}, secretsExist, fieldsActedOn),
	coreKind("databaseconfigs", &core.DatabaseConfig{}, referencesExist, secretsExist),
	coreKind("databaseserverconfigs", &core.DatabaseServerConfig{}, secretsExist, fieldsActedOn),
	coreKind("managementauthconfigs", &core.ManagementAuthConfig{}, secretsExist, fieldsActedOn),
	coreKind("elasticsearchclusters", &core.ElasticsearchCluster{}, referencesExist, secretsExist, fieldsActedOn),
	coreKind("elasticsearchclusterpresets", &core.ElasticsearchClusterPreset{}, fieldsActedOn),
	coreKind("databaseservers", &core.DatabaseServer{}, scheduleParses, referencesExist, fieldsActedOn),
	coreKind("databaseserverpresets", &core.DatabaseServerPreset{}, scheduleParses, referencesExist, fieldsActedOn),
	coreKind("databases", &core.Database{}, referencesExist, dataStays),

	coreKind("camundaoptimizes", &core.CamundaOptimize{}, referencesExist, kindIsRun),
	coreKind("backupschedules", &core.BackupSchedule{}, scheduleParses, referencesExist, kindIsRun),
	coreKind("logicalbackupelasticsearches", &core.LogicalBackupElasticsearch{}, referencesExist, kindIsRun),
	coreKind("logicalbackuprdbmses", &core.LogicalBackupRDBMS{}, referencesExist, kindIsRun),
	coreKind("logicalrestoreelasticsearches", &core.LogicalRestoreElasticsearch{}, referencesExist, kindIsRun),
	coreKind("logicalrestorerdbmses", &core.LogicalRestoreRDBMS{}, referencesExist, kindIsRun),
	coreKind("pointintimerestores", &core.PointInTimeRestore{}, referencesExist, kindIsRun),
	coreKind("camundamanagementclusters", &core.CamundaManagementCluster{}, referencesExist, secretsExist, kindIsRun),
}

func coreKind(resource string, prototype client.Object, rules ...rule) kind {
	run := !slices.Contains(rules, kindIsRun)
	k := kind{
		resource:  core.GroupVersion.WithResource(resource),
		prototype: prototype,
		rules:     rules,
		check: func(g *Gate, ctx context.Context, reader client.Reader, w write) ([]policy.Violation, error) {
			return g.checkCore(ctx, reader, w, run)
		},
	}
	if slices.Contains(rules, notInUse) {
		k.impact = deletionImpact
	}
	return k
}

func (k kind) name() string { return kindName(k.prototype) }

func kindName(object client.Object) string { return reflect.TypeOf(object).Elem().Name() }

func (k kind) canDeny() bool {
	return slices.ContainsFunc(k.rules, func(r rule) bool { return r.reason.Denies() })
}

func kindOf(req admission.Request) (kind, bool) {
	for _, k := range kinds {
		if k.resource.Group == req.Kind.Group && k.name() == req.Kind.Kind {
			return k, true
		}
	}
	return kind{}, false
}
