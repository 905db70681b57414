anchors:
  - &preset
    apiVersion: core.camunda.io/v1
    kind: CamundaClusterPreset
    metadata: {name: triple}
    spec: {cluster: {zeebe: {replicas: 3, replicationFactor: 3}, operate: {mode: Standalone}, gateway: {mode: Embedded}}}
  - &release {apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: summer}, spec: {version: 8.8.9, connectors: {version: 8.9.0}}}
given:
  - {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: company}, spec: {}}
  - apiVersion: core.camunda.io/v1
    kind: SecondaryStorageConfig
    metadata: {name: search, namespace: shop}
    spec: {type: rdbms, rdbms: {databaseConfigRef: camunda}}
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaCluster
  metadata: {name: orders, namespace: shop}
  spec: {platformConfigRef: company, storageRef: search, version: 8.9.0}
cases:
  - {name: versions compare as numbers, create: {spec: {version: 8.10.0}}, warnings: []}
  - name: a version below the floor
    create: {spec: {version: 8.8.9}}
    warnings: ["spec.version: CannotRun: version 8.8.9 is below the supported floor 8.9.0"]
  - name: a version below the floor, whatever the missing preset will say
    create: {spec: {version: 8.8.9, presetRef: absent}}
    warnings: [version 8.8.9 is below the supported floor 8.9.0]
  - name: a version below the floor that comes from the release
    given: [*release]
    create: {spec: {version: null, releaseRef: summer}}
    warnings: [version 8.8.9 is below the supported floor 8.9.0]
  - name: the cluster's version wins over the release's
    given: [*release]
    create: {spec: {releaseRef: summer, connectors: {enabled: true}}}
    warnings: []
  - name: a release at and below the floor
    steps:
      - {object: *release, create: {spec: {version: 8.9.0}}, warnings: []}
      - object: *release
        update: {spec: {version: 8.8.9}}
        warnings: ["spec.version: CannotRun: version 8.8.9 is below the supported floor 8.9.0"]

  - name: a preset that takes from the brokers what they have
    given:
      - {<<: *preset, spec: {cluster: {zeebe: {replicas: 3, partitions: 6, storageSize: 20Gi, storageClassName: fast}}}}
    steps:
      - {create: {spec: {presetRef: triple}}, warnings: []}
      - {update: {spec: {zeebe: {replicas: 4}}}, dryRun: true, warnings: []}
      - update: {spec: {presetRef: null}}
        warnings:
          - "spec.zeebe.partitions: UnsafeChange: zeebe.partitions cannot go from 6 down to 1"
          - zeebe.replicas goes from 3 down to 1
          - cannot move from storage class "fast"
          - cannot shrink from 20Gi to 10Gi
  - name: a version that the brokers would refuse
    steps:
      - {update: {spec: {version: 8.11.0}}, dryRun: true, warnings: ["spec.version: UnsafeChange: the version cannot skip from 8.9.0 to 8.11.0"]}
      - {update: {spec: {version: 8.10.0}}, warnings: []}
      - {update: {spec: {version: 8.9.0}}, dryRun: true, warnings: [goes from 8.10.0 down to 8.9.0]}
      - {update: {metadata: {annotations: {camunda.io/allow-version-downgrade: 8.9.0}}, spec: {version: 8.9.0}}, warnings: []}

  - name: no version
    create: {spec: {version: null}}
    warnings: ["spec.version: CannotRun: version is required"]
  - name: Connectors without a version
    create: {spec: {connectors: {enabled: true}}}
    warnings: [connectors.version is required when connectors are enabled]
  - name: a replication factor above the one default broker
    create: {spec: {zeebe: {replicationFactor: 3}}}
    warnings: [zeebe.replicationFactor 3 exceeds zeebe.replicas 1]
  - name: fewer brokers than the preset's replication factor
    given: [*preset]
    steps:
      - {create: {spec: {presetRef: triple}}, warnings: []}
      - update: {spec: {zeebe: {replicas: 2}}}
        warnings: ["spec.zeebe.replicationFactor: CannotRun: zeebe.replicationFactor 3 exceeds zeebe.replicas 2"]
  - name: a name that no Service can have
    create: {metadata: {name: shop.orders}}
    warnings: ["metadata.name: CannotRun"]

  - name: fields of a cluster that are not acted on
    create: {spec: {documentStorageRef: documents, monitoring: {}, auth: {basic: {passwordRotation: first}}, backup: {dump: {}}}}
    warnings:
      - "spec.documentStorageRef: NotActedOn"
      - "spec.monitoring: NotActedOn"
      - "spec.auth.basic.passwordRotation: NotActedOn"
      - "spec.backup.dump: NotActedOn"
  - name: the pods of a component that is embedded
    create: {spec: {gateway: {mode: Embedded, replicas: 2}}}
    warnings: ["spec.gateway.replicas: NotActedOn"]
  - name: the pods of a component that is embedded by default
    create: {spec: {operate: {replicas: 2}}}
    warnings: ["spec.operate.replicas: NotActedOn"]
  - name: the preset says which components have pods
    given: [*preset]
    steps:
      - {create: {spec: {presetRef: triple, operate: {replicas: 2}}}, warnings: []}
      - {update: {spec: {gateway: {replicas: 2}}}, warnings: ["spec.gateway.replicas: NotActedOn"]}
  - name: the variables of an embedded component reach its host
    create: {spec: {operate: {mode: Embedded, extraEnv: [{name: A, value: b}]}}}
    warnings: []
  - name: fields of a preset that are not acted on
    object: *preset
    create: {spec: {cluster: {backup: {dump: {}}, gateway: {resources: {}}}}}
    warnings: ["spec.cluster.backup.dump: NotActedOn", "spec.cluster.gateway.resources: NotActedOn"]
  - name: fields of a platform that are not acted on
    object: {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: managed}}
    create: {spec: {images: {keycloak: camunda/keycloak}}}
    warnings: ["spec.images.keycloak: NotActedOn"]
