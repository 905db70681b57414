anchors:
  - &bound
    field: spec.cluster
    message: instance-bound fields (platformConfigRef, presetRef, releaseRef, externalUrl, serviceAccount, connectors.serviceAccount.name, storageRef, backupStorageRef, documentStorageRef, monitoring, suspend, pause) must not be set in a preset
  - &versions {field: spec.cluster, message: version and connectors.version belong to a CamundaRelease and must not be set in a preset}
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaClusterPreset
  metadata: {name: shape}
  spec: {cluster: {}}
cases:
  - name: an update that changes nothing
    update: {}
  - name: the rules of a cluster do not bind a preset
    steps:
      - create: {spec: {cluster: {zeebe: {replicas: 3, partitions: 3, storageClassName: fast, storageSize: 32Gi}}}}
      - update: {spec: {cluster: {zeebe: {replicationFactor: 5, partitions: 1, storageClassName: slow, storageSize: 1Gi}}}}
  - name: empty and false count as unset
    create:
      spec:
        cluster: {presetRef: "", releaseRef: "", externalUrl: "", storageRef: "", backupStorageRef: "", documentStorageRef: "", suspend: false, pause: false}
  - name: the account of Connectors without a name
    create: {spec: {cluster: {connectors: {enabled: true, serviceAccount: {annotations: {example.com/role: connectors}}}}}}
  - name: no cluster
    create: {spec: {cluster: null}}
    refused: {field: spec.cluster, message: Required}

  - {name: platformConfigRef, create: {spec: {cluster: {platformConfigRef: other}}}, refused: *bound}
  - {name: presetRef, create: {spec: {cluster: {presetRef: other}}}, refused: *bound}
  - {name: releaseRef, create: {spec: {cluster: {releaseRef: other}}}, refused: *bound}
  - {name: externalUrl, create: {spec: {cluster: {externalUrl: "https://example.com"}}}, refused: *bound}
  - {name: an empty serviceAccount, create: {spec: {cluster: {serviceAccount: {}}}}, refused: *bound}
  - {name: the name of Connectors' account, create: {spec: {cluster: {connectors: {serviceAccount: {name: other}}}}}, refused: *bound}
  - {name: storageRef, create: {spec: {cluster: {storageRef: other}}}, refused: *bound}
  - {name: backupStorageRef, create: {spec: {cluster: {backupStorageRef: other}}}, refused: *bound}
  - {name: documentStorageRef, create: {spec: {cluster: {documentStorageRef: other}}}, refused: *bound}
  - {name: an empty monitoring, create: {spec: {cluster: {monitoring: {}}}}, refused: *bound}
  - {name: suspend, create: {spec: {cluster: {suspend: true}}}, refused: *bound}
  - {name: pause, create: {spec: {cluster: {pause: true}}}, refused: *bound}

  - {name: version, create: {spec: {cluster: {version: 8.9.0}}}, refused: *versions}
  - {name: the version of Connectors, create: {spec: {cluster: {connectors: {version: 8.9.0}}}}, refused: *versions}
---
anchors:
  - &bound {field: spec.cluster, message: "instance-bound fields (presetRef, releaseRef, secondaryStorageConfig, suspend) must not be set in a preset"}
base:
  apiVersion: core.camunda.io/v1
  kind: ElasticsearchClusterPreset
  metadata: {name: shape}
  spec: {cluster: {}}
cases:
  - name: an update that changes nothing
    update: {}
  - name: a size can shrink
    steps:
      - create: {spec: {cluster: {replicas: 3, storageSize: 32Gi}}}
      - update: {spec: {cluster: {storageSize: 1Gi}}}
  - name: empty and false count as unset
    create: {spec: {cluster: {presetRef: "", releaseRef: "", suspend: false}}}
  - {name: presetRef, create: {spec: {cluster: {presetRef: other}}}, refused: *bound}
  - {name: releaseRef, create: {spec: {cluster: {releaseRef: other}}}, refused: *bound}
  - {name: secondaryStorageConfig, create: {spec: {cluster: {secondaryStorageConfig: other}}}, refused: *bound}
  - {name: suspend, create: {spec: {cluster: {suspend: true}}}, refused: *bound}
  - name: version
    create: {spec: {cluster: {version: 9.2.0}}}
    refused: {field: spec.cluster.version, message: version belongs to a CamundaRelease and must not be set in a preset}
---
anchors:
  - &bound {field: spec.server, message: "instance-bound fields (presetRef, releaseRef, databaseServerConfig, suspend) must not be set in a preset"}
base:
  apiVersion: core.camunda.io/v1
  kind: DatabaseServerPreset
  metadata: {name: shape}
  spec: {server: {}}
cases:
  - name: an update that changes nothing
    update: {}
  - name: a size can shrink
    steps:
      - create: {spec: {server: {instances: 3, platformConfigRef: platform, storageSize: 32Gi}}}
      - update: {spec: {server: {storageSize: 1Gi}}}
  - name: empty and false count as unset
    create: {spec: {server: {presetRef: "", releaseRef: "", suspend: false}}}
  - {name: presetRef, create: {spec: {server: {presetRef: other}}}, refused: *bound}
  - {name: releaseRef, create: {spec: {server: {releaseRef: other}}}, refused: *bound}
  - {name: databaseServerConfig, create: {spec: {server: {databaseServerConfig: other}}}, refused: *bound}
  - {name: suspend, create: {spec: {server: {suspend: true}}}, refused: *bound}
  - name: version
    create: {spec: {server: {version: "17"}}}
    refused: {field: spec.server.version, message: version belongs to a CamundaRelease and must not be set in a preset}
