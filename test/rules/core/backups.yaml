anchors:
  - &fields {field: spec.schedule, message: should match}
base:
  apiVersion: core.camunda.io/v1
  kind: BackupSchedule
  metadata: {name: nightly, namespace: shop}
  spec: {clusterRef: {name: orders}, schedule: 0 2 * * *}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create: {}
        stored: {spec: {retained: {completed: 7, failed: 3}}}
      - update: {}
      - status: {status: {lastScheduleTime: "2030-01-01T02:00:00Z", lastBackupName: nightly-1}}
  - name: keeping no failed backup
    create: {spec: {retained: {failed: 0}}}
    stored: {spec: {retained: {completed: 7, failed: 0}}}
  - name: keeping no completed backup
    create: {spec: {retained: {completed: 0}}}
    refused: {field: spec.retained.completed, message: greater than or equal to 1}
  - {name: names and outer whitespace, create: {spec: {schedule: " */15 1,13 ? JAN-jun MON-FRI "}}}
  - {name: six fields, create: {spec: {schedule: 0 0 2 * * *}}, refused: *fields}
  - {name: a descriptor, create: {spec: {schedule: "@daily"}}, refused: *fields}
---
anchors:
  - &time "2030-01-01T00:00:00Z"
base:
  apiVersion: core.camunda.io/v1
  kind: LogicalBackupElasticsearch
  metadata: {name: monday, namespace: shop}
  spec: {clusterRef: {name: orders}}
cases:
  - name: metadata and every field of the status can be written
    steps:
      - update: {}
      - update: {metadata: {labels: {keep: "true"}}}
      - status:
          status:
            phase: Running
            backupId: 9007199254740993
            clusterUID: uid
            version: 8.9.0
            workloadConfigHash: hash
            storageSizes: {elasticsearch: 64Gi, zeebe: 10Gi}
            failureMessage: none
            completionTime: *time
            step: SnapshotRecords
            partitionsCount: 3
            historySnapshots: [first]
            repository: shop.search
            terminalReason: Completed
            resumeFailureMessage: none
            history: {state: Completed}
            records: {state: InProgress}
            runtime: {state: Failed, failureReason: timeout}
            storage: {secondaryStorageConfig: search, endpoint: "https://search", bucketRef: backups, bucketLocation: a}
            historyRequestedTime: *time
            historyAcceptedTime: *time
            runtimeRequestedTime: *time
            runtimeAcceptedTime: *time
            unreachableSince: *time
            resumeStartedTime: *time
            lastResumeAttemptTime: *time
  - name: the spec cannot be changed or removed
    steps:
      - update: {spec: {clusterRef: {name: other}}}
        refused: {field: spec, message: "spec is immutable: a backup is one-shot, retried by creating a new resource"}
      - {update: {spec: {clusterRef: null}}, refused: {field: spec.clusterRef, message: Required}}
      - {update: {spec: null}, refused: {field: spec, message: Required}}
---
anchors:
  - &time "2030-01-01T00:00:00Z"
  - &fixed {field: spec, message: spec is immutable; retry a backup with a new CR}
  - &reserved {field: spec.dump.extraEnv, message: the extraEnv of a backup cannot name a PG* or UPLOAD_* variable}
base:
  apiVersion: core.camunda.io/v1
  kind: LogicalBackupRDBMS
  metadata: {name: monday, namespace: shop}
  spec: {clusterRef: {name: orders}}
cases:
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            dump:
              resources: {requests: {cpu: 1, memory: 1Gi}}
              extraEnv: [{name: MY_PG, value: a}, {name: UPLOADS, value: b}]
              extraEnvFrom: [{configMapRef: {name: tuning}}]
              podLabels: {team: shop}
              podAnnotations: {example.com/owner: shop}
              scheduling: {tolerations: [{operator: Exists}]}
              scratchVolume: {sizeLimit: 5Gi, storageClassName: fast}
              activeDeadlineSeconds: 3600
      - update: {}
      - update: {metadata: {labels: {keep: "true"}}}
      - status:
          status:
            phase: Running
            step: ZeebeBackup
            jobName: monday-dump
            objectKey: monday.dump
            bucketRef: backups
            bucketLocation: a
            zeebeBackupId: 7
            bucketGeneration: 1
            zeebeBackupRequestedAt: *time
            firstFailedAt: *time
  - name: nothing can be changed in or added to the spec
    steps:
      - {update: {spec: {clusterRef: {name: other}}}, refused: *fixed}
      - {update: {spec: {dump: {}}}, refused: *fixed}
  - name: nothing can be changed in, added to or removed from the dump
    steps:
      - create: {spec: {dump: {activeDeadlineSeconds: 60}}}
      - {update: {spec: {dump: {activeDeadlineSeconds: 61}}}, refused: *fixed}
      - {update: {spec: {dump: {podLabels: {team: shop}}}}, refused: *fixed}
      - {update: {spec: {dump: {activeDeadlineSeconds: null}}}, refused: *fixed}
      - {update: {spec: {dump: null}}, refused: *fixed}
      - {update: {spec: null}, refused: {field: spec, message: Required}}
  - {name: a variable of libpq, create: {spec: {dump: {extraEnv: [{name: TZ}, {name: PGHOST}]}}}, refused: *reserved}
  - {name: a variable of the upload, create: {spec: {dump: {extraEnv: [{name: UPLOAD_KEY}]}}}, refused: *reserved}
  - name: a scratch volume with a class and no size
    create: {spec: {dump: {scratchVolume: {storageClassName: fast}}}}
    refused: {field: spec.dump.scratchVolume.sizeLimit, message: a scratch volume with a storage class needs a sizeLimit to request}
