# What is missing only warns, so that objects apply in any order.
anchors:
  - &platform {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: company}, spec: {}}
  - &storage
    apiVersion: core.camunda.io/v1
    kind: SecondaryStorageConfig
    metadata: {name: search, namespace: shop}
    spec: {type: rdbms, rdbms: {databaseConfigRef: camunda}}
given: [*platform, *storage]
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaCluster
  metadata: {name: orders, namespace: shop}
  spec: {platformConfigRef: company, storageRef: search, version: 8.9.0}
cases:
  - name: a cluster whose references exist
    create: {}
    warnings: []
  - name: each missing reference of a cluster
    create:
      spec:
        platformConfigRef: absent
        presetRef: absent
        releaseRef: absent
        storageRef: absent
        backupStorageRef: absent
        auth: {clientSecretRef: {name: absent, key: secret}}
    warnings:
      - 'spec.platformConfigRef: InvalidReference: CamundaPlatformConfig "absent" does not exist'
      - 'spec.presetRef: InvalidReference: CamundaClusterPreset "absent"'
      - 'spec.releaseRef: InvalidReference: CamundaRelease "absent"'
      - 'spec.storageRef: InvalidReference: SecondaryStorageConfig "absent" in namespace "shop"'
      - 'spec.backupStorageRef: InvalidReference: ObjectStorageConfig "absent"'
      - 'spec.auth.clientSecretRef: MissingSecret: Secret "absent" in namespace "shop"'
  - name: a contract of another namespace does not count
    create: {metadata: {namespace: bank}}
    warnings: ['SecondaryStorageConfig "search" in namespace "bank" does not exist']
  - name: a preset's Secret is looked for only in the namespace of each cluster
    object: {apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: shape}}
    create: {spec: {cluster: {auth: {clientSecretRef: {name: absent, key: secret}}}}}
    warnings: []

  - name: an ElasticsearchCluster
    object: {apiVersion: core.camunda.io/v1, kind: ElasticsearchCluster, metadata: {name: search, namespace: shop}}
    create: {spec: {secondaryStorageConfig: written, presetRef: absent, releaseRef: absent, secureSettings: [{secretName: absent}]}}
    warnings:
      - 'spec.presetRef: InvalidReference: ElasticsearchClusterPreset "absent"'
      - 'spec.releaseRef: InvalidReference: CamundaRelease "absent"'
      - 'spec.secureSettings[0].secretName: MissingSecret: Secret "absent"'
  - name: a contract that an object writes is no reference
    object: {apiVersion: core.camunda.io/v1, kind: ElasticsearchCluster, metadata: {name: search, namespace: shop}}
    create: {spec: {secondaryStorageConfig: written, version: 9.2.0, replicas: 1, storageSize: 1Gi}}
    warnings: []
  - name: a DatabaseServer
    object: {apiVersion: core.camunda.io/v1, kind: DatabaseServer, metadata: {name: postgres, namespace: shop}}
    create: {spec: {databaseServerConfig: written, presetRef: absent, archive: {objectStorageRef: absent, retentionPeriodDays: 7}}}
    warnings:
      - 'spec.presetRef: InvalidReference: DatabaseServerPreset "absent"'
      - 'spec.archive.objectStorageRef: InvalidReference: ObjectStorageConfig "absent"'
  - name: a DatabaseServerPreset
    object: {apiVersion: core.camunda.io/v1, kind: DatabaseServerPreset, metadata: {name: shape}}
    create: {spec: {server: {platformConfigRef: absent}}}
    warnings: ['spec.server.platformConfigRef: InvalidReference: CamundaPlatformConfig "absent"']
  - name: a Database
    object: {apiVersion: core.camunda.io/v1, kind: Database, metadata: {name: camunda, namespace: shop}}
    create: {spec: {serverRef: absent, databaseName: camunda}}
    warnings: ['spec.serverRef: InvalidReference: DatabaseServerConfig "absent"']

  - name: a CamundaOptimize
    object: {apiVersion: core.camunda.io/v1, kind: CamundaOptimize, metadata: {name: reports, namespace: shop}}
    create: {spec: {version: 8.9.0, managementAuthRef: absent, clusterRef: {name: absent}}}
    warnings:
      - 'spec.managementAuthRef: InvalidReference: ManagementAuthConfig "absent"'
      - 'spec.clusterRef: InvalidReference: CamundaCluster "absent"'
      - a CamundaOptimize is validated but not acted on
  - name: a BackupSchedule
    object: {apiVersion: core.camunda.io/v1, kind: BackupSchedule, metadata: {name: nightly, namespace: shop}}
    create: {spec: {clusterRef: {name: absent}, schedule: 0 2 * * *}}
    warnings: ['CamundaCluster "absent"', a BackupSchedule is validated but not acted on]
  - name: a LogicalBackupElasticsearch
    object: {apiVersion: core.camunda.io/v1, kind: LogicalBackupElasticsearch, metadata: {name: monday, namespace: shop}}
    create: {spec: {clusterRef: {name: absent}}}
    warnings: ['CamundaCluster "absent"', a LogicalBackupElasticsearch is validated but not acted on]
  - name: a LogicalBackupRDBMS
    object: {apiVersion: core.camunda.io/v1, kind: LogicalBackupRDBMS, metadata: {name: monday, namespace: shop}}
    create: {spec: {clusterRef: {name: absent}}}
    warnings: ['CamundaCluster "absent"', a LogicalBackupRDBMS is validated but not acted on]
  - name: a LogicalRestoreElasticsearch
    object: {apiVersion: core.camunda.io/v1, kind: LogicalRestoreElasticsearch, metadata: {name: monday, namespace: shop}}
    create: {spec: {backupRef: {name: absent}, targetClusterRef: {name: absent}}}
    warnings:
      - 'spec.backupRef: InvalidReference: LogicalBackupElasticsearch "absent"'
      - 'spec.targetClusterRef: InvalidReference: CamundaCluster "absent"'
      - a LogicalRestoreElasticsearch is validated but not acted on
  - name: a LogicalRestoreRDBMS
    object: {apiVersion: core.camunda.io/v1, kind: LogicalRestoreRDBMS, metadata: {name: monday, namespace: shop}}
    create: {spec: {backupRef: {name: absent}, targetClusterRef: {name: absent}}}
    warnings: ['LogicalBackupRDBMS "absent"', 'CamundaCluster "absent"', a LogicalRestoreRDBMS is validated but not acted on]
  - name: a PointInTimeRestore
    object: {apiVersion: core.camunda.io/v1, kind: PointInTimeRestore, metadata: {name: monday, namespace: shop}}
    create: {spec: {clusterRef: {name: absent}, timestamp: "2030-01-01T00:00:00Z"}}
    warnings: ['CamundaCluster "absent"', a PointInTimeRestore is validated but not acted on]
  - name: a CamundaManagementCluster
    object: {apiVersion: core.camunda.io/v1, kind: CamundaManagementCluster, metadata: {name: management, namespace: shop}}
    create:
      spec:
        platformConfigRef: absent
        identityProvider: {externalKeycloak: {url: "https://keycloak", adminCredentialsSecretRef: {name: absent}}}
        identity: {version: 8.9.0, externalUrl: "https://identity", databaseConfigRef: absent, admin: {username: admin}}
    warnings:
      - 'CamundaPlatformConfig "absent"'
      - 'spec.identityProvider.externalKeycloak.adminCredentialsSecretRef: MissingSecret'
      - 'spec.identity.databaseConfigRef: InvalidReference: DatabaseConfig "absent"'
      - a CamundaManagementCluster is validated but not acted on
---
given:
  - {apiVersion: v1, kind: Secret, metadata: {name: search-user, namespace: shop}, stringData: {username: camunda, password: secret}}
base:
  apiVersion: core.camunda.io/v1
  kind: SecondaryStorageConfig
  metadata: {name: search, namespace: shop}
  spec:
    type: elasticsearch
    elasticsearch: {endpoint: "https://search:9200", credentialsSecretRef: {name: search-user}}
cases:
  - name: a Secret that has its keys
    create: {}
    warnings: []
  - name: a missing key and a missing Secret
    create: {spec: {elasticsearch: {credentialsSecretRef: {passwordKey: pass}, caSecretRef: {name: absent, key: ca.crt}}}}
    warnings:
      - 'spec.elasticsearch.credentialsSecretRef: MissingSecret: Secret "search-user" in namespace "shop" has no key "pass"'
      - 'spec.elasticsearch.caSecretRef: MissingSecret: Secret "absent" in namespace "shop" does not exist'
  - name: a SecondaryStorageConfig without its database
    create: {spec: {type: rdbms, elasticsearch: null, rdbms: {databaseConfigRef: absent}}}
    warnings: ['spec.rdbms.databaseConfigRef: InvalidReference: DatabaseConfig "absent"']
  - name: a DatabaseConfig
    object: {apiVersion: core.camunda.io/v1, kind: DatabaseConfig, metadata: {name: camunda, namespace: shop}}
    create: {spec: {serverRef: absent, databaseName: camunda, credentialsSecretRef: {name: search-user}, backupCredentialsSecretRef: {name: absent}}}
    warnings: ['DatabaseServerConfig "absent"', "spec.backupCredentialsSecretRef: MissingSecret"]
  - name: a DatabaseServerConfig
    object: {apiVersion: core.camunda.io/v1, kind: DatabaseServerConfig, metadata: {name: postgres, namespace: shop}}
    create: {spec: {engine: postgres, host: postgres.invalid, port: 5432, adminCredentialsSecretRef: {name: absent}}}
    warnings: ["spec.adminCredentialsSecretRef: MissingSecret"]
  - name: an ObjectStorageConfig
    object: {apiVersion: core.camunda.io/v1, kind: ObjectStorageConfig, metadata: {name: backups, namespace: shop}}
    create:
      spec:
        type: S3
        s3:
          bucketName: backups
          region: eu-west-1
          auth: {type: credentials, credentials: {secretRef: {name: search-user, accessKeyIdKey: username, secretAccessKeyKey: secret}}}
    warnings: ['spec.s3.auth.credentials.secretRef: MissingSecret: Secret "search-user" in namespace "shop" has no key "secret"']
  - name: a CamundaPlatformConfig looks in the namespace that it names
    steps:
      - object: &platform {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: company}}
        create: {spec: {licenseSecretRef: {name: search-user, namespace: shop, key: password}}}
        warnings: []
      - object: *platform
        update: {spec: {licenseSecretRef: {namespace: bank}}}
        warnings: ['spec.licenseSecretRef: MissingSecret: Secret "search-user" in namespace "bank" does not exist']
  - name: a ManagementAuthConfig
    object: {apiVersion: core.camunda.io/v1, kind: ManagementAuthConfig, metadata: {name: management}}
    create:
      spec:
        baseUrl: &url https://login.example.com
        issuerUrl: *url
        authUrl: *url
        tokenUrl: *url
        jwksUrl: *url
        clientId: optimize
        audience: optimize-api
        clientSecretRef: {name: absent, namespace: shop, key: secret}
    warnings: ["spec.clientSecretRef: MissingSecret", "spec: NotActedOn"]
