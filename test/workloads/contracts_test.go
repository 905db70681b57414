package workloads_test

import "testing"

func TestContractsFollowTheirSecrets(t *testing.T) {
	t.Parallel()
	const (
		es      = "{type: elasticsearch, elasticsearch: {endpoint: 'https://es.example', "
		present = "{name: present, namespace: $NS, key: password}"
		wanted  = "{name: wanted, namespace: $NS, key: k}"
		oidc    = "{auth: {method: oidc, oidc: {issuerUrl: 'https://id.example', clientId: c, clientSecretRef: "
		urls    = "baseUrl: &u 'https://id.example', issuerUrl: *u, authUrl: *u, tokenUrl: *u, jwksUrl: *u"
	)
	credentials := "{type: credentials, credentials: {secretRef: {name: wanted, key: k}}}"
	management := func(client string) string {
		return oidc + present + ", management: {clients: {" + client + ": {clientId: c, clientSecretRef: " + wanted + "}}}}}}"
	}
	for name, tc := range map[string]struct{ kind, spec string }{
		"Elasticsearch credentials": {"SecondaryStorageConfig", es + "credentialsSecretRef: {name: wanted, passwordKey: k}}}"},
		"Elasticsearch CA":          {"SecondaryStorageConfig", es + "credentialsSecretRef: {name: present}, caSecretRef: {name: wanted, key: k}}}"},
		"database credentials":      {"DatabaseConfig", "{serverRef: server, databaseName: d, credentialsSecretRef: {name: wanted, passwordKey: k}}"},
		"backup credentials": {"DatabaseConfig",
			"{serverRef: server, databaseName: d, credentialsSecretRef: {name: present}, backupCredentialsSecretRef: {name: wanted, passwordKey: k}}"},
		"S3": {"ObjectStorageConfig", "{type: S3, s3: {bucketName: b, region: r, auth: {type: credentials, " +
			"credentials: {secretRef: {name: wanted, accessKeyIdKey: username, secretAccessKeyKey: k}}}}}"},
		"GCS":                {"ObjectStorageConfig", "{type: GCS, gcs: {bucketName: b, auth: " + credentials + "}}"},
		"Azure":              {"ObjectStorageConfig", "{type: AzureBlob, azureBlob: {accountName: a, container: c, auth: " + credentials + "}}"},
		"management auth":    {"ManagementAuthConfig", "{" + urls + ", clientId: c, audience: a, clientSecretRef: " + wanted + "}"},
		"licence":            {"CamundaPlatformConfig", "{licenseSecretRef: " + wanted + "}"},
		"OIDC client":        {"CamundaPlatformConfig", oidc + wanted + "}}}"},
		"Identity client":    {"CamundaPlatformConfig", management("identity")},
		"Optimize client":    {"CamundaPlatformConfig", management("optimize")},
		"Web Modeler client": {"CamundaPlatformConfig", management("webModelerApi")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSpace(t)
			s.secret("present", "username", "u", "password", "p")
			s.serverConfig("server", "unrouted")

			contract := s.core(tc.kind, s.name, tc.spec)
			s.ready(contract, "False/MissingSecret", "Secret "+s.name+"/wanted does not exist")
			s.secret("wanted", "username", "u")
			s.ready(contract, "False/MissingSecret", `has no key "k"`)
			secret := s.secret("wanted", "username", "u", "k", "v")
			s.ready(contract, "True/Healthy")
			s.delete(secret)
			s.ready(contract, "False/MissingSecret")
		})
	}
}

func TestContractsFollowTheirReferences(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	s.secret("app", "username", "u", "password", "p")

	storage := s.core("SecondaryStorageConfig", "storage", "{type: rdbms, rdbms: {databaseConfigRef: db}}")
	s.ready(storage, "False/InvalidReference", `DatabaseConfig "db" does not exist`)
	config := s.core("DatabaseConfig", "db", "{serverRef: server, databaseName: d, credentialsSecretRef: {name: app}}")
	s.ready(storage, "True/Healthy")

	s.ready(config, "False/InvalidReference", `DatabaseServerConfig "server" does not exist`)
	server := s.serverConfig("server", "unrouted")
	s.ready(config, "True/Healthy")
	s.delete(server)
	s.ready(config, "False/InvalidReference")
}

func TestWorkloadIdentityNeedsNoSecret(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	s.ready(s.core("ObjectStorageConfig", "bucket", "{type: S3, s3: {bucketName: b, region: r}}"), "True/Healthy")
}

func TestSecretNameIsNeverAPath(t *testing.T) {
	t.Parallel()
	s := newSpace(t)
	bucket := s.core("ObjectStorageConfig", "bucket",
		"{type: GCS, gcs: {bucketName: b, auth: {type: credentials, credentials: {secretRef: {name: other/key, key: k}}}}}")
	s.ready(bucket, "False/MissingSecret", "other/key does not exist")
}
