package cluster

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"path"
	"strconv"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

const (
	secondaryStoragePrefix = "CAMUNDA_DATA_SECONDARYSTORAGE_"
	backupPrefix           = "CAMUNDA_DATA_PRIMARYSTORAGE_BACKUP_"

	caDirectory     = "/etc/camunda/es-ca"
	gcsKeyDirectory = "/etc/camunda/gcs"
)

func (in inputs) secondaryStorageEnv(env *variables) {
	if in.elasticsearch != nil {
		in.elasticsearchEnv(env)
		return
	}
	server := net.JoinHostPort(in.server.Host, strconv.Itoa(int(in.server.Port)))
	env.set(secondaryStoragePrefix+"TYPE", string(core.StorageRDBMS))
	env.set(secondaryStoragePrefix+"RDBMS_URL", fmt.Sprintf("jdbc:postgresql://%s/%s", server, url.QueryEscape(in.database.DatabaseName)))
	env.setCredentials(secondaryStoragePrefix+"RDBMS_", in.database.CredentialsSecretRef)
}

func (in inputs) elasticsearchEnv(env *variables) {
	const prefix = secondaryStoragePrefix + "ELASTICSEARCH_"
	storage := in.elasticsearch
	env.set(secondaryStoragePrefix+"TYPE", string(core.StorageElasticsearch))
	env.set(prefix+"URL", storage.Endpoint)
	env.setCredentials(prefix, storage.CredentialsSecretRef)
	if ca := storage.CASecretRef; ca != nil {
		env.set(prefix+"SECURITY_ENABLED", "true")
		env.set(prefix+"SECURITY_CERTIFICATEPATH", path.Join(caDirectory, ca.Key))
	}
	if in.IndexReplicas != nil {
		env.setInt(prefix+"NUMBEROFREPLICAS", *in.IndexReplicas)
	} else if storage.NodeCount != nil {
		// A single node cannot place a replica, and would stay yellow.
		env.setInt(prefix+"NUMBEROFREPLICAS", min(*storage.NodeCount-1, 1))
	}
	env.set(prefix+"BACKUP_REPOSITORYNAME", in.snapshotRepository())
}

// snapshotRepository returns where Elasticsearch is backed up, or "".
func (in inputs) snapshotRepository() string {
	if in.bucket == nil || in.elasticsearch == nil {
		return ""
	}
	return in.elasticsearch.SnapshotRepository
}

func (in inputs) backupEnv(env *variables, p process) {
	if in.bucket == nil {
		return
	}
	if p.component == zeebe {
		switch {
		case in.bucket.S3 != nil:
			in.s3Env(env, in.bucket.S3)
		case in.bucket.GCS != nil:
			in.gcsEnv(env, in.bucket.GCS)
		case in.bucket.AzureBlob != nil:
			azureEnv(env, in.bucket.AzureBlob)
		}
	}
	if in.database != nil && (p.component == zeebe || p.component == gateway) {
		backup := in.Backup.PrimaryStorage
		env.set(backupPrefix+"CONTINUOUS", strconv.FormatBool(*backup.Continuous))
		env.set(backupPrefix+"SCHEDULE", backup.Schedule)
		env.set(backupPrefix+"CHECKPOINTINTERVAL", string(backup.CheckpointInterval))
		env.set(backupPrefix+"RETENTION_WINDOW", string(backup.Retention.Window))
		env.set(backupPrefix+"RETENTION_CLEANUPSCHEDULE", backup.Retention.CleanupSchedule)
	}
}

// backupPath keeps the clusters that share a bucket apart.
func (in inputs) backupPath(base core.BucketPath) string {
	own := in.namespace + "/" + in.Name
	if base == "" {
		return own
	}
	return string(base) + "/" + own
}

func (in inputs) s3Env(env *variables, s3 *core.S3Storage) {
	const prefix = backupPrefix + "S3_"
	env.set(backupPrefix+"STORE", "S3")
	env.set(prefix+"BUCKETNAME", s3.BucketName)
	env.set(prefix+"BASEPATH", in.backupPath(s3.BasePath))
	// The SDK signs with a region even where the store has none.
	env.set(prefix+"REGION", cmp.Or(s3.Region, "us-east-1"))
	env.set(prefix+"ENDPOINT", s3.Endpoint)
	env.set(prefix+"FORCEPATHSTYLEACCESS", strconv.FormatBool(s3.ForcePathStyle))
	if credentials := s3.Auth.Credentials; credentials != nil {
		ref := credentials.SecretRef
		env.setSecret(prefix+"ACCESSKEY", core.LocalSecretKeyRef{Name: ref.Name, Key: ref.AccessKeyIDKey})
		env.setSecret(prefix+"SECRETKEY", core.LocalSecretKeyRef{Name: ref.Name, Key: ref.SecretAccessKeyKey})
	}
	if s3.Endpoint != "" {
		// Compatible stores often lack the checksums that the SDK sends by default.
		env.set("AWS_REQUEST_CHECKSUM_CALCULATION", "WHEN_REQUIRED")
		env.set("AWS_RESPONSE_CHECKSUM_CALCULATION", "WHEN_REQUIRED")
	}
}

func (in inputs) gcsEnv(env *variables, gcs *core.GCSStorage) {
	const prefix = backupPrefix + "GCS_"
	env.set(backupPrefix+"STORE", "GCS")
	env.set(prefix+"BUCKETNAME", gcs.BucketName)
	env.set(prefix+"BASEPATH", in.backupPath(gcs.BasePath))
	env.set(prefix+"AUTH", "auto")
	if credentials := gcs.Auth.Credentials; credentials != nil {
		env.set("GOOGLE_APPLICATION_CREDENTIALS", path.Join(gcsKeyDirectory, credentials.SecretRef.Key))
	}
}

func azureEnv(env *variables, azure *core.AzureBlobStorage) {
	const prefix = backupPrefix + "AZURE_"
	env.set(backupPrefix+"STORE", "AZURE")
	env.set(prefix+"ENDPOINT", cmp.Or(azure.Endpoint, "https://"+azure.AccountName+".blob.core.windows.net"))
	env.set(prefix+"BASEPATH", azure.Container)
	if credentials := azure.Auth.Credentials; credentials != nil {
		env.set(prefix+"ACCOUNTNAME", azure.AccountName)
		env.setSecret(prefix+"ACCOUNTKEY", credentials.SecretRef)
	}
}
