anchors:
  - &shrunk {field: spec.storageSize, message: storageSize may not be shrunk}
base:
  apiVersion: core.camunda.io/v1
  kind: ElasticsearchCluster
  metadata: {name: search, namespace: shop}
  spec: {secondaryStorageConfig: search}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            presetRef: small
            releaseRef: stable
            version: 9.2.0
            replicas: 3
            resources: {limits: {memory: 4Gi}}
            podLabels: {team: shop}
            podAnnotations: {example.com/owner: shop}
            scheduling: {tolerations: [{operator: Exists}]}
            suspend: true
            storageSize: 64Gi
            storageClassName: fast
            persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}
            extraEnv: [{name: ES_JAVA_OPTS, value: -Xmx2g}]
            extraEnvFrom: [{configMapRef: {name: tuning}}]
            serviceAccount: {name: search, create: false, annotations: {a: b}}
            snapshotStorageRef: backups
            secureSettings: [{secretName: keys, entries: [{key: id, path: s3.client.default.access_key}]}]
            monitoring: {serviceMonitor: {enabled: true}, exporter: {image: exporter, resources: {requests: {cpu: 10m}}}}
      - update: {}
      - status: {status: {version: 9.2.0, volumes: [{name: data-0, capacity: 64Gi}], snapshotRepository: shop.search}}
  - name: no contract
    create: {spec: {secondaryStorageConfig: null}}
    refused: {field: spec.secondaryStorageConfig, message: secondaryStorageConfig is required}
  - name: no node
    create: {spec: {replicas: 0}}
    refused: {field: spec.replicas, message: greater than or equal to 1}
  - name: a size can be added, respelled, raised and removed
    steps:
      - update: {spec: {storageSize: 1Gi}}
      - update: {spec: {storageSize: 1073741824}}
      - update: {spec: {storageSize: 2G}}
      - update: {spec: {storageSize: null}}
  - name: sizes compare as quantities
    steps:
      - create: {spec: {storageSize: 10Gi}}
      - {update: {spec: {storageSize: 9Gi}}, refused: *shrunk}
      - {update: {spec: {storageSize: 10737418239}}, refused: *shrunk}
---
anchors:
  - &name
    field: metadata.name
    message: metadata.name must be a DNS-1035 label of at most 46 characters, because it names the CloudNativePG cluster of the server
  - &schedule {field: spec.archive.baseBackupSchedule, message: should match}
  - &archive {objectStorageRef: backups, retentionPeriodDays: 30}
  - &time "2030-01-01T00:00:00Z"
base:
  apiVersion: core.camunda.io/v1
  kind: DatabaseServer
  metadata: {name: postgres, namespace: shop}
  spec: {databaseServerConfig: postgres}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            presetRef: small
            releaseRef: stable
            platformConfigRef: platform
            version: "17"
            instances: 3
            resources: {limits: {memory: 4Gi}}
            storageSize: 64Gi
            walStorageSize: 8Gi
            storageClassName: fast
            serviceAccount: {annotations: {a: b}}
            podLabels: {team: shop}
            podAnnotations: {example.com/owner: shop}
            scheduling: {tolerations: [{operator: Exists}]}
            suspend: true
            monitoring: {podMonitor: {enabled: true, labels: {a: b}, annotations: {c: d}, interval: 1m30s}}
            archive: *archive
        stored: {spec: {archive: {baseBackupSchedule: 0 0 2 * * *}}}
      - update: {}
      - status:
          status:
            version: "17"
            cluster: postgres
            systemIdentifier: "7301234567890123456"
            volumes: [{name: postgres-1, capacity: 64Gi}]
            archive:
              history: [{serverName: postgres, objectStorageRef: backups, location: a, from: *time, to: *time, unverifiedFrom: *time}]
              boundary: {at: *time, location: b, objectStorageRef: backups}
              reachableFrom: *time
            recovery:
              requestID: 0b0e6a3c-2f0e-4c58-9a57-0d5b1f6c7e11
              contract: postgres
              requestedBy: shop/monday
              targetTime: *time
              cluster: postgres-2
              previousCluster: postgres
              result: Completed
              message: recovered
              completedAt: *time
              archive:
                <<: *archive
                serverName: postgres
                location: a
                baseBackupSchedule: "@daily"
                identity: {annotations: {a: b}, podLabels: {c: d}}
  - name: no contract
    create: {spec: {databaseServerConfig: null}}
    refused: {field: spec.databaseServerConfig, message: databaseServerConfig is required}
  - name: an interval whose units are out of order
    create: {spec: {monitoring: {podMonitor: {interval: 30s1m}}}}
    refused: {field: spec.monitoring.podMonitor.interval, message: should match}

  - {name: a name of 46 characters, create: {metadata: {name: a23456789-123456789-123456789-123456789-123456}}}
  - {name: a name of 47 characters, create: {metadata: {name: a23456789-123456789-123456789-123456789-1234567}}, refused: *name}
  - {name: a name that starts with a digit, create: {metadata: {name: 1st}}, refused: *name}
  - {name: a name with a dot, create: {metadata: {name: shop.postgres}}, refused: *name}

  - name: sizes can be added, respelled, raised and removed
    steps:
      - update: {spec: {storageSize: 1Gi, walStorageSize: 1Gi}}
      - update: {spec: {storageSize: 1073741824, walStorageSize: 1073741824}}
      - update: {spec: {storageSize: 2G, walStorageSize: 2G}}
      - update: {spec: {storageSize: null, walStorageSize: null}}
  - name: neither size can shrink
    steps:
      - create: {spec: {storageSize: 10Gi, walStorageSize: 10Gi}}
      - update: {spec: {storageSize: 10G}}
        refused: {field: spec.storageSize, message: storageSize may not be shrunk}
      - update: {spec: {walStorageSize: 10G}}
        refused: {field: spec.walStorageSize, message: walStorageSize may not be shrunk}

  - name: schedules of base backups
    steps:
      - update: {spec: {archive: {<<: *archive, baseBackupSchedule: "0,30 */15 0-23/2 ? jan-DEC MON-fri"}}}
      - update: {spec: {archive: {baseBackupSchedule: 59 59 23 31 12 6}}}
      - update: {spec: {archive: {baseBackupSchedule: "@midnight"}}}
      - update: {spec: {archive: {baseBackupSchedule: "@every 1h30m"}}}
      - {update: {spec: {archive: {baseBackupSchedule: 0 2 * * *}}}, refused: *schedule}
      - {update: {spec: {archive: {baseBackupSchedule: 0 0 24 * * *}}}, refused: *schedule}
      - {update: {spec: {archive: {baseBackupSchedule: 0 0 2 * * 7}}}, refused: *schedule}
      - {update: {spec: {archive: {baseBackupSchedule: 0 */0 2 * * *}}}, refused: *schedule}
      - {update: {spec: {archive: {baseBackupSchedule: "@every 1d"}}}, refused: *schedule}
excuses:
  - rule: metadata.name must be a DNS-1035 label
    change: drop oldSelf.hasValue()
    reason: A name never changes, so only an object stored before the rule existed could tell.
---
base:
  apiVersion: core.camunda.io/v1
  kind: Database
  metadata: {name: camunda, namespace: shop}
  spec: {serverRef: postgres, databaseName: _camunda_1}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            applicationCredentials: {secretName: camunda-user}
            backupCredentials: {disabled: true, secretName: backup-user}
            databaseConfig: camunda
            secondaryStorageConfig: camunda
      - update: {}
      - status: {status: {collisionKey: 7301234567890123456/_camunda_1}}
  - name: names that would need quoting
    steps:
      - {create: {spec: {databaseName: 1st}}, refused: &name {field: spec.databaseName, message: should match}}
      - {create: {spec: {databaseName: Camunda}}, refused: *name}
      - {create: {spec: {databaseName: my-db}}, refused: *name}
  - name: the former targetNamespace
    create: {spec: {targetNamespace: other}}
    refused: {message: unknown field}
