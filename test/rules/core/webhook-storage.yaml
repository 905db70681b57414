anchors:
  - &invalid {field: spec.schedule, message: InvalidSchedule}
base:
  apiVersion: core.camunda.io/v1
  kind: BackupSchedule
  metadata: {name: nightly, namespace: shop}
  spec: {clusterRef: {name: orders}, schedule: 0 2 * * *}
cases:
  - {name: the last value of each field, create: {spec: {schedule: 59 23 31 12 6}}}
  - {name: a minute of 60, create: {spec: {schedule: 60 2 * * *}}, refused: *invalid}
  - {name: a step of zero, create: {spec: {schedule: "*/0 * * * *"}}, refused: *invalid}
  - {name: five words, create: {spec: {schedule: every night at two please}}, refused: *invalid}
  - {name: an update to a month of 13, update: {spec: {schedule: 0 2 * 13 *}}, refused: *invalid}
---
anchors:
  - &archive {objectStorageRef: backups, retentionPeriodDays: 7}
base:
  apiVersion: core.camunda.io/v1
  kind: DatabaseServer
  metadata: {name: postgres, namespace: shop}
  spec: {databaseServerConfig: postgres, version: "17", storageSize: 1Gi}
cases:
  - {name: a server of which every field is acted on, create: {}, warnings: []}
  - name: a range of base backups that runs backwards
    create: {spec: {archive: {<<: *archive, baseBackupSchedule: 0 0 5-2 * * *}}}
    refused: {field: spec.archive.baseBackupSchedule, message: InvalidSchedule}
  - name: the same range in a preset
    object: &preset {apiVersion: core.camunda.io/v1, kind: DatabaseServerPreset, metadata: {name: shape}}
    create: {spec: {server: {archive: {<<: *archive, baseBackupSchedule: 0 0 5-2 * * *}}}}
    refused: {field: spec.server.archive.baseBackupSchedule, message: InvalidSchedule}

  - name: fields of a server that are not acted on
    create: {spec: {archive: *archive, monitoring: {}}}
    warnings: ["spec.archive: NotActedOn", PostgreSQL is not backed up, "spec.monitoring: NotActedOn"]
  - name: fields of a server's preset that are not acted on
    object: *preset
    create: {spec: {server: {archive: *archive}}}
    warnings: ["spec.server.archive: NotActedOn"]
  - name: fields of an ElasticsearchCluster that are not acted on
    object: {apiVersion: core.camunda.io/v1, kind: ElasticsearchCluster, metadata: {name: search, namespace: shop}}
    create: {spec: {secondaryStorageConfig: search, snapshotStorageRef: backups, monitoring: {}}}
    warnings: ["spec.snapshotStorageRef: NotActedOn", Elasticsearch is not backed up, "spec.monitoring: NotActedOn"]
  - name: fields of its preset that are not acted on
    object: {apiVersion: core.camunda.io/v1, kind: ElasticsearchClusterPreset, metadata: {name: shape}}
    create: {spec: {cluster: {snapshotStorageRef: backups}}}
    warnings: ["spec.cluster.snapshotStorageRef: NotActedOn"]
  - name: fields of a DatabaseServerConfig that are not acted on
    object: {apiVersion: core.camunda.io/v1, kind: DatabaseServerConfig, metadata: {name: postgres, namespace: shop}}
    create: {spec: {engine: postgres, host: postgres.invalid, port: 5432, adminCredentialsSecretRef: {name: superuser}, pitr: {}}}
    warnings: ["spec.pitr: NotActedOn"]
  - name: the base path of an Azure container is not acted on
    object: {apiVersion: core.camunda.io/v1, kind: ObjectStorageConfig, metadata: {name: backups, namespace: shop}}
    create: {spec: {type: AzureBlob, azureBlob: {accountName: shop, container: backups, basePath: camunda}}}
    warnings: ["spec.azureBlob.basePath: NotActedOn"]
---
given:
  - apiVersion: core.camunda.io/v1
    kind: DatabaseServerConfig
    metadata: {name: shared, namespace: shop}
    spec: {engine: postgres, host: postgres.invalid, port: 5432, adminCredentialsSecretRef: {name: superuser}}
base:
  apiVersion: core.camunda.io/v1
  kind: Database
  metadata: {name: orders, namespace: shop}
  spec: {serverRef: shared, databaseName: orders}
cases:
  - {name: a change that keeps the data, update: {spec: {secondaryStorageConfig: orders}}, warnings: []}
  - name: another database or server
    update: {spec: {serverRef: other, databaseName: ordres}}
    warnings: ["spec.serverRef: UnsafeChange", 'spec.databaseName: UnsafeChange: no data moves from "orders" to "ordres"']
