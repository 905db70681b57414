package database

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	"github.com/fleetgate/fleetgate/internal/postgres"
)

const (
	component    = "database"
	backupSuffix = "_backup"
	// maxIdentifier is where PostgreSQL cuts a name, without an error.
	maxIdentifier = 63
)

// logical returns the database to create, without its passwords.
func logical(d *core.Database) postgres.Database {
	return postgres.Database{
		Name:      d.Spec.DatabaseName,
		Namespace: d.Namespace,
		Backup: postgres.BackupRole{
			Enabled: !d.Spec.BackupCredentials.Disabled,
			Name:    owned.Shorten(d.Spec.DatabaseName, maxIdentifier-len(backupSuffix), 8) + backupSuffix,
		},
	}
}

func applicationSecretName(d *core.Database) string {
	return cmp.Or(d.Spec.ApplicationCredentials.SecretName, owned.Name(d.Name, "credentials"))
}

// backupSecretName is empty if there is no backup role.
func backupSecretName(d *core.Database) string {
	if d.Spec.BackupCredentials.Disabled {
		return ""
	}
	return cmp.Or(d.Spec.BackupCredentials.SecretName, owned.Name(d.Name, "backup-credentials"))
}

func configName(d *core.Database) string {
	return cmp.Or(string(d.Spec.DatabaseConfig), d.Name)
}

func objectMeta(d *core.Database, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: d.Namespace, Name: name, Labels: owned.Labels(owned.DatabaseLabel, d.Name, component)}
}

func renderSecret(d *core.Database, name, role string, password []byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: objectMeta(d, name),
		Data:       map[string][]byte{corev1.BasicAuthUsernameKey: []byte(role), corev1.BasicAuthPasswordKey: password},
	}
}

func renderConfig(d *core.Database) *core.DatabaseConfig {
	config := &core.DatabaseConfig{
		ObjectMeta: objectMeta(d, configName(d)),
		Spec: core.DatabaseConfigSpec{
			ServerRef:            d.Spec.ServerRef,
			DatabaseName:         d.Spec.DatabaseName,
			CredentialsSecretRef: core.LocalCredentialsRef{Name: applicationSecretName(d)},
		},
	}
	if name := backupSecretName(d); name != "" {
		config.Spec.BackupCredentialsSecretRef = &core.LocalCredentialsRef{Name: name}
	}
	return config
}

func renderSecondaryStorage(d *core.Database) *core.SecondaryStorageConfig {
	return &core.SecondaryStorageConfig{
		ObjectMeta: objectMeta(d, string(d.Spec.SecondaryStorageConfig)),
		Spec:       core.SecondaryStorageConfigSpec{Type: core.StorageRDBMS, RDBMS: &core.RDBMSStorage{DatabaseConfigRef: configName(d)}},
	}
}
