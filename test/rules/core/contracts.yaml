anchors:
  - &block {field: spec, message: exactly the block matching spec.type must be set}
  - &url {field: spec.elasticsearch.endpoint, message: endpoint must be a valid http or https URL}
  - &ca {name: search-ca, key: ca.crt}
base:
  apiVersion: core.camunda.io/v1
  kind: SecondaryStorageConfig
  metadata: {name: search, namespace: shop}
  spec:
    type: elasticsearch
    elasticsearch: {endpoint: "https://search:9200", credentialsSecretRef: {name: search-user}}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create: {spec: {elasticsearch: {caSecretRef: *ca, nodeCount: 3, snapshotRepository: shop.search_1}}}
        stored: {spec: {elasticsearch: {credentialsSecretRef: {usernameKey: username, passwordKey: password}}}}
      - update: {}
  - name: the type can change
    update: {spec: {type: rdbms, elasticsearch: null, rdbms: {databaseConfigRef: camunda}}}
  - {name: elasticsearch without its block, create: {spec: {elasticsearch: null}}, refused: *block}
  - {name: rdbms without its block, create: {spec: {type: rdbms, elasticsearch: null}}, refused: *block}
  - {name: both blocks, create: {spec: {rdbms: {databaseConfigRef: camunda}}}, refused: *block}

  - {name: an http endpoint, create: {spec: {elasticsearch: {endpoint: "http://search:9200"}}}}
  - {name: an endpoint of another scheme, create: {spec: {elasticsearch: {endpoint: "tcp://search:9300"}}}, refused: *url}
  - {name: a host name for an endpoint, create: {spec: {elasticsearch: {endpoint: search}}}, refused: *url}
  - name: a CA for an http endpoint
    create: {spec: {elasticsearch: {endpoint: "http://search:9200", caSecretRef: *ca}}}
    refused: {field: spec.elasticsearch.caSecretRef, message: caSecretRef requires an https endpoint}
  - name: a CA for a scheme in capitals
    create: {spec: {elasticsearch: {endpoint: "HTTPS://search:9200", caSecretRef: *ca}}}
  - name: a Secret of another namespace
    create: {spec: {elasticsearch: {credentialsSecretRef: {namespace: platform}}}}
    refused: {message: unknown field}
---
anchors:
  - &block {field: spec, message: exactly the block matching spec.type must be set}
  - &region {field: spec.s3.region, message: region is required unless endpoint is set}
  - &credentials credentials is required when auth.type is credentials and must not be set otherwise
  - &identity workloadIdentity is only valid when auth.type is workloadIdentity
  - &accessKey {secretRef: {name: store, accessKeyIdKey: id, secretAccessKeyKey: secret}}
  - &key {secretRef: {name: store, key: key}}
  - &gcs {bucketName: backups}
  - &azure {accountName: shop, container: backups}
base:
  apiVersion: core.camunda.io/v1
  kind: ObjectStorageConfig
  metadata: {name: backups, namespace: shop}
  spec:
    type: S3
    s3: {bucketName: backups, region: eu-west-1}
cases:
  - name: workload identity is the default, and an update changes nothing
    steps:
      - create: {}
        stored: {spec: {s3: {auth: {type: workloadIdentity}}}}
      - update: {}
  - name: every field of S3
    steps:
      - create: {spec: {s3: {basePath: camunda/eu, endpoint: "http://store:9000", forcePathStyle: true, auth: {workloadIdentity: {roleArn: arn}}}}}
      - update: {spec: {s3: {auth: {type: credentials, workloadIdentity: null, credentials: *accessKey}}}}
  - name: every field of GCS
    steps:
      - create: {spec: {type: GCS, s3: null, gcs: {<<: *gcs, basePath: camunda, auth: {workloadIdentity: {serviceAccountEmail: a@example.com}}}}}
      - update: {spec: {gcs: {auth: {type: credentials, workloadIdentity: null, credentials: *key}}}}
  - name: every field of Azure
    steps:
      - create:
          spec: {type: AzureBlob, s3: null, azureBlob: {<<: *azure, basePath: camunda, endpoint: "https://blobs", auth: {workloadIdentity: {clientId: id}}}}
      - update: {spec: {azureBlob: {auth: {type: credentials, workloadIdentity: null, credentials: *key}}}}

  - {name: S3 without its block, create: {spec: {s3: null}}, refused: *block}
  - {name: S3 with a block of GCS, create: {spec: {gcs: *gcs}}, refused: *block}
  - {name: S3 with a block of Azure, create: {spec: {azureBlob: *azure}}, refused: *block}

  - {name: neither region nor endpoint, create: {spec: {s3: {region: null}}}, refused: *region}
  - {name: an empty region, create: {spec: {s3: {region: ""}}}, refused: *region}
  - {name: an endpoint without a region, create: {spec: {s3: {region: null, endpoint: "https://store"}}}}
  - name: an endpoint of S3 that is no URL
    create: {spec: {s3: {endpoint: store}}}
    refused: {field: spec.s3.endpoint, message: endpoint must be a valid http or https URL}
  - name: an endpoint of Azure that is no URL
    create: {spec: {type: AzureBlob, s3: null, azureBlob: {<<: *azure, endpoint: blobs}}}
    refused: {field: spec.azureBlob.endpoint, message: endpoint must be a valid http or https URL}
  - name: a base path with a slash at an end, or two in a row
    steps:
      - {create: {spec: {s3: {basePath: /camunda}}}, refused: &path {field: spec.s3.basePath, message: should match}}
      - {create: {spec: {s3: {basePath: camunda/}}}, refused: *path}
      - {create: {spec: {s3: {basePath: camunda//eu}}}, refused: *path}

  - name: the type credentials without them
    create: {spec: {s3: {auth: {type: credentials}}}}
    refused: {field: spec.s3.auth.credentials, message: *credentials}
  - name: credentials under the default type
    create: {spec: {s3: {auth: {credentials: *accessKey}}}}
    refused: {field: spec.s3.auth.credentials, message: *credentials}
  - name: an identity under the type credentials
    create: {spec: {s3: {auth: {type: credentials, credentials: *accessKey, workloadIdentity: {}}}}}
    refused: {field: spec.s3.auth.workloadIdentity, message: *identity}
  - name: GCS has both rules on auth
    create: {spec: {type: GCS, s3: null, gcs: {<<: *gcs, auth: {type: credentials, workloadIdentity: {}}}}}
    refused:
      - {field: spec.gcs.auth.credentials, message: *credentials}
      - {field: spec.gcs.auth.workloadIdentity, message: *identity}
  - name: Azure has both rules on auth
    create: {spec: {type: AzureBlob, s3: null, azureBlob: {<<: *azure, auth: {type: credentials, workloadIdentity: {}}}}}
    refused:
      - {field: spec.azureBlob.auth.credentials, message: *credentials}
      - {field: spec.azureBlob.auth.workloadIdentity, message: *identity}
---
base:
  apiVersion: core.camunda.io/v1
  kind: DatabaseConfig
  metadata: {name: camunda, namespace: shop}
  spec: {serverRef: postgres, databaseName: Any Name, credentialsSecretRef: {name: camunda-user}}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create: {spec: {backupCredentialsSecretRef: {name: backup-user, usernameKey: user, passwordKey: pass}}}
      - update: {}
  - name: no field is fixed
    update: {spec: {serverRef: other, databaseName: other, credentialsSecretRef: {name: other}}}
  - name: an empty serverRef
    create: {spec: {serverRef: ""}}
    refused: {field: spec.serverRef, message: at least 1}
---
anchors:
  - &request {requestID: 0b0e6a3c-2f0e-4c58-9a57-0d5b1f6c7e11, requestedBy: shop/monday, targetTime: "2030-01-01T00:00:00+01:00"}
  - &retention {field: spec.pitr.retentionPeriodDays, message: retentionPeriodDays of at least 1 is required when enabled is true}
base:
  apiVersion: core.camunda.io/v1
  kind: DatabaseServerConfig
  metadata: {name: postgres, namespace: shop}
  spec: {engine: postgres, host: postgres.invalid, port: 5432, adminCredentialsSecretRef: {name: superuser}}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            recovery: *request
            pitr:
              enabled: true
              retentionPeriodDays: 36500
              recovery: operator
              lastRecovery: {<<: *request, completedAt: "2030-01-02T00:00:00Z", result: Unavailable, message: too early}
      - update: {}
      - status:
          status:
            serverVersion: "17"
            systemIdentifier: "7301234567890123456"
            probedAt: "2030-01-01T00:00:00Z"
            probedEndpoint: postgres.invalid:5432
            probedSecretName: superuser
            probedSecretKeys: username/password
            probedSecretVersion: "42"
  - name: recovery is off and external by default
    create: {spec: {pitr: {}}}
    stored: {spec: {pitr: {enabled: false, recovery: external}}}
  - {name: a retention of one day, create: {spec: {pitr: {enabled: true, retentionPeriodDays: 1}}}}
  - {name: a retention of no day, create: {spec: {pitr: {enabled: true, retentionPeriodDays: 0}}}, refused: *retention}
  - {name: no retention, create: {spec: {pitr: {enabled: true}}}, refused: *retention}
  - name: recovery by the operator without an archive
    create: {spec: {pitr: {recovery: operator}}}
    refused: {field: spec.pitr.recovery, message: "recovery: operator requires enabled: true"}
  - name: a port out of range
    create: {spec: {port: 65536}}
    refused: {field: spec.port, message: "65535"}
  - name: a malformed request
    create: {spec: {recovery: {requestID: 0B0E6A3C-2F0E-4C58-9A57-0D5B1F6C7E11, requestedBy: monday, targetTime: "2030-01-01T00:00:00"}}}
    refused: [{field: spec.recovery.requestID}, {field: spec.recovery.requestedBy}, {field: spec.recovery.targetTime}]
---
anchors:
  - &urls
    - {field: spec.baseUrl, message: baseUrl must be a valid http or https URL}
    - {field: spec.issuerUrl, message: issuerUrl must be a valid http or https URL}
    - {field: spec.issuerBackendUrl, message: issuerBackendUrl must be a valid http or https URL}
    - {field: spec.authUrl, message: authUrl must be a valid http or https URL}
    - {field: spec.tokenUrl, message: tokenUrl must be a valid http or https URL}
    - {field: spec.jwksUrl, message: jwksUrl must be a valid http or https URL}
base:
  apiVersion: core.camunda.io/v1
  kind: ManagementAuthConfig
  metadata: {name: management}
  spec:
    baseUrl: &https https://login.example.com
    issuerUrl: *https
    authUrl: *https
    tokenUrl: *https
    jwksUrl: *https
    clientId: optimize
    audience: optimize-api
    clientSecretRef: {name: oidc, namespace: platform, key: secret}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create: {spec: {issuerBackendUrl: *https}}
      - update: {}
  - name: http URLs
    create: {spec: {baseUrl: &http "http://login", issuerUrl: *http, issuerBackendUrl: *http, authUrl: *http, tokenUrl: *http, jwksUrl: *http}}
  - name: URLs of another scheme
    create: {spec: {baseUrl: &ldap "ldap://login", issuerUrl: *ldap, issuerBackendUrl: *ldap, authUrl: *ldap, tokenUrl: *ldap, jwksUrl: *ldap}}
    refused: *urls
  - name: empty URLs
    create: {spec: {baseUrl: "", issuerUrl: "", issuerBackendUrl: "", authUrl: "", tokenUrl: "", jwksUrl: ""}}
    refused: *urls
  - name: a Secret without its namespace
    create: {spec: {clientSecretRef: {namespace: null}}}
    refused: {field: spec.clientSecretRef.namespace, message: Required}
