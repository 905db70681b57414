anchors:
  - &time "2030-01-01T00:00:00Z"
  - &fixed {field: spec, message: "spec is immutable: a restore is one-shot, retried by creating a new resource"}
base:
  apiVersion: core.camunda.io/v1
  kind: LogicalRestoreElasticsearch
  metadata: {name: monday, namespace: shop}
  spec: {backupRef: {name: monday}, targetClusterRef: {name: orders}}
cases:
  - name: metadata and every field of the status can be written
    steps:
      - update: {}
      - update: {metadata: {labels: {keep: "true"}}}
      - status:
          status:
            phase: RestoringSecondaryStorage
            backend: search:9200
            targetClusterUID: uid
            brokers: 3
            primaryJobNames: [monday-0]
            recreatedClaims: [data-orders-zeebe-0]
            clusterSuspended: true
            terminalReason: Failed
            failureMessage: timeout
            firstFailedAt: *time
            completionTime: *time
            backupId: 7
            contract: search
            repository: shop.search
            restoredSnapshots: [first]
            recoveryHeld: false
            recoveryUnknownSince: *time
  - name: the spec cannot be changed or removed
    steps:
      - {update: {spec: {backupRef: {name: other}}}, refused: *fixed}
      - {update: {spec: {targetClusterRef: {name: other}}}, refused: *fixed}
      - {update: {spec: {backupRef: null}}, refused: {field: spec.backupRef, message: Required}}
      - {update: {spec: null}, refused: {field: spec, message: Required}}
---
anchors:
  - &fixed {field: spec, message: "spec is immutable: a restore is one-shot, retried by creating a new resource"}
base:
  apiVersion: core.camunda.io/v1
  kind: LogicalRestoreRDBMS
  metadata: {name: monday, namespace: shop}
  spec: {backupRef: {name: monday}, targetClusterRef: {name: orders}}
cases:
  - name: metadata and the status can be written
    steps:
      - update: {}
      - update: {metadata: {labels: {keep: "true"}}}
      - status: {status: {phase: ValidatingCompatibility, secondaryJobName: monday-restore}}
  - name: the spec cannot be changed or removed
    steps:
      - {update: {spec: {backupRef: {name: other}}}, refused: *fixed}
      - {update: {spec: {targetClusterRef: {name: other}}}, refused: *fixed}
      - {update: {spec: {targetClusterRef: null}}, refused: {field: spec.targetClusterRef, message: Required}}
      - {update: {spec: null}, refused: {field: spec, message: Required}}
---
anchors:
  - &fixed {field: spec, message: "spec is immutable: a restore is one-shot, retried by creating a new resource"}
base:
  apiVersion: core.camunda.io/v1
  kind: PointInTimeRestore
  metadata: {name: monday, namespace: shop}
  spec: {clusterRef: {name: orders}, timestamp: "2030-01-01T12:00:00Z"}
cases:
  - name: metadata and the status can be written
    steps:
      - update: {}
      - update: {metadata: {labels: {keep: "true"}}}
      - status:
          status:
            phase: ValidatingDatabaseState
            observedPositions: [{partitionId: 1, lastUpdated: "2030-01-01T11:59:00Z"}]
            storage:
              secondaryStorageConfig: camunda
              databaseConfig: camunda
              databaseServerConfig: postgres
              databaseName: camunda
              endpoint: postgres:5432
              systemIdentifier: "7301234567890123456"
              secondaryStorageConfigUID: a
              databaseConfigUID: b
              databaseServerConfigUID: c
  - name: a Go client writes the same time back in UTC
    steps:
      - create: {spec: {timestamp: "2030-01-01T13:00:00+01:00"}}
      - update: {spec: {timestamp: "2030-01-01T12:00:00Z"}}
  - name: the spec cannot be changed or removed
    steps:
      - {update: {spec: {clusterRef: {name: other}}}, refused: *fixed}
      - {update: {spec: {timestamp: "2030-01-01T12:00:01Z"}}, refused: *fixed}
      - {update: {spec: {timestamp: null}}, refused: {field: spec.timestamp, message: Required}}
      - {update: {spec: null}, refused: {field: spec, message: Required}}
  - name: a time without a zone
    create: {spec: {timestamp: "2030-01-01T12:00:00"}}
    refused: {field: spec.timestamp}
