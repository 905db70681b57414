package effects

// Actor is what gives a field its effect.
type Actor string

// The reconcilers that have a Walk.
const (
	Cluster        Actor = "the reconciler of CamundaClusters"
	Elasticsearch  Actor = "the reconciler of ElasticsearchClusters"
	DatabaseServer Actor = "the reconciler of DatabaseServers"
	Database       Actor = "the reconciler of Databases"
)

// What a Walk cannot show.
const (
	// lifecycle fields change what a reconciler does, not what it renders. The tests on a server show each.
	lifecycle Actor = "a reconciler, outside its rendering"
	// refused fields cannot be set. The rule cases show each.
	refused Actor = "admission, which refuses it"
	// discriminator fields are tied by admission to the presence of a block, which is what renderers read.
	discriminator Actor = "admission, which ties it to a block"
)

// actors gives each field to the actor of the longest path above it.
var actors = map[string]map[string]Actor{
	"CamundaCluster": {"spec": Cluster, "spec.suspend": lifecycle, "spec.pause": lifecycle},
	"CamundaClusterPreset": {
		"spec":                           Cluster,
		"spec.cluster.platformConfigRef": refused, "spec.cluster.presetRef": refused, "spec.cluster.releaseRef": refused,
		"spec.cluster.version": refused, "spec.cluster.connectors.version": refused, "spec.cluster.externalUrl": refused,
		"spec.cluster.serviceAccount": refused, "spec.cluster.storageRef": refused, "spec.cluster.backupStorageRef": refused,
		"spec.cluster.suspend": refused, "spec.cluster.pause": refused,
	},
	"CamundaRelease":         {"spec": Cluster, "spec.elasticsearch": Elasticsearch, "spec.databaseServer": DatabaseServer},
	"CamundaPlatformConfig":  {"spec": Cluster, "spec.images.postgres": DatabaseServer, "spec.auth.method": discriminator},
	"SecondaryStorageConfig": {"spec": Cluster, "spec.type": discriminator},
	"ObjectStorageConfig": {
		"spec": Cluster, "spec.type": discriminator,
		"spec.s3.auth.type": discriminator, "spec.gcs.auth.type": discriminator, "spec.azureBlob.auth.type": discriminator,
	},
	"DatabaseConfig":       {"spec": Cluster, "spec.backupCredentialsSecretRef": lifecycle},
	"DatabaseServerConfig": {"spec": Cluster, "spec.adminCredentialsSecretRef": lifecycle},
	"ElasticsearchCluster": {"spec": Elasticsearch, "spec.suspend": lifecycle, "spec.serviceAccount.create": lifecycle},
	"ElasticsearchClusterPreset": {
		"spec":                   Elasticsearch,
		"spec.cluster.presetRef": refused, "spec.cluster.releaseRef": refused, "spec.cluster.version": refused,
		"spec.cluster.secondaryStorageConfig": refused, "spec.cluster.suspend": refused,
		"spec.cluster.serviceAccount.create": lifecycle,
	},
	"DatabaseServer": {"spec": DatabaseServer},
	"DatabaseServerPreset": {
		"spec":                  DatabaseServer,
		"spec.server.presetRef": refused, "spec.server.releaseRef": refused, "spec.server.version": refused,
		"spec.server.databaseServerConfig": refused, "spec.server.suspend": refused,
	},
	"Database": {"spec": Database},
}

// Walks reports whether the fields of kind are walked. Admission must warn about every object of any other kind.
func Walks(kind string) bool { return actors[kind] != nil }

// actorOf returns the actor of a field, and the path that says so.
func actorOf(kind, field string) (actor Actor, path string) {
	for prefix, candidate := range actors[kind] {
		if within(field, prefix) && len(prefix) > len(path) {
			actor, path = candidate, prefix
		}
	}
	return actor, path
}
