anchors:
  - &partitions {field: spec.zeebe.partitions, message: zeebe.partitions cannot be decreased or removed once set}
  - &class {field: spec.zeebe.storageClassName, message: zeebe.storageClassName is immutable}
  - &shrunk {field: spec.zeebe.storageSize, message: zeebe.storageSize cannot be shrunk}
  - &podName {fieldRef: {fieldPath: metadata.name}}
  - &pod
    extraEnv: [{name: A, value: b}, {name: POD, valueFrom: *podName}]
    extraEnvFrom: [{secretRef: {name: tuning}}]
    podLabels: {team: shop}
    podAnnotations: {example.com/owner: shop}
    scheduling:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [camunda]}]}]
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: search}}}]
      tolerations: [{key: camunda, operator: Exists}]
  - &workload {<<: *pod, replicas: 3, resources: {requests: {cpu: 500m}, limits: {cpu: 2, memory: 2Gi}}}
  - &account {name: orders, create: true, annotations: {example.com/role: orders}}
base:
  apiVersion: core.camunda.io/v1
  kind: CamundaCluster
  metadata: {name: orders, namespace: shop}
  spec: {platformConfigRef: platform, storageRef: search}
cases:
  - name: the schema supplies no defaults, which would hide those of a preset
    create: {}
    stored: {spec: {zeebe: null, gateway: null, connectors: null, backup: null, suspend: null}}
  - name: every field, and an update that changes nothing
    steps:
      - create:
          spec:
            <<: *pod
            presetRef: small
            releaseRef: stable
            version: 8.9.0
            externalUrl: https://orders.example.com
            serviceAccount: *account
            backupStorageRef: backups
            documentStorageRef: documents
            indexReplicas: 0
            suspend: true
            pause: true
            monitoring: {serviceMonitor: {enabled: true, labels: {a: b}, annotations: {c: d}}}
            auth:
              clientId: orders
              audience: orders-api
              clientSecretRef: {name: oidc, key: secret}
              admin: {users: [ada], clients: [deployer], mappingRules: [{id: admins, claimName: groups, claimValue: admins}]}
              basic: {adminEmail: admin@example.com, passwordRotation: first}
            zeebe:
              <<: *workload
              partitions: 3
              replicationFactor: 3
              storageClassName: fast
              storageSize: 32Gi
              persistentVolumeClaimRetentionPolicy: {}
            gateway: {<<: *workload, mode: Standalone}
            operate: {<<: *workload, mode: Embedded}
            tasklist: {<<: *workload, mode: Standalone}
            admin: {<<: *workload, mode: Standalone}
            connectors: {<<: *workload, enabled: true, version: 8.9.1, serviceAccount: {name: connectors}}
            backup:
              primaryStorage: {continuous: false, schedule: none, checkpointInterval: PT0.5S, retention: {window: P2DT3H, cleanupSchedule: PT1H}}
              dump:
                <<: *pod
                resources: {requests: {cpu: 1}}
                scratchVolume: {sizeLimit: 5Gi, storageClassName: fast}
                activeDeadlineSeconds: 3600
                postgresImage: postgres:17
        stored: {spec: {zeebe: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}}
      - update: {}
      - status:
          status:
            observedGeneration: 1
            conditions: [{type: Ready, status: "True", reason: Healthy, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}]
            volumes: [{name: data-orders-zeebe-0, capacity: 32Gi}]
            endpoints: [{name: operate, service: orders-gateway, port: 8080, pathPrefix: /operate, protocol: HTTP}]
            gateway: {grpcEndpoint: "orders-gateway:26500", restEndpoint: "http://orders-gateway:8080"}
            management:
              endpoint: http://orders-gateway:9600
              version: 8.9.0
              partitions: 3
              backupRepository: shop.search
              auth: {method: basic, credentialsSecretRef: {name: admin}}
            adminPassword: {rotation: first}
            serviceAccountName: orders
            connectorsServiceAccountName: connectors
  - name: the smallest cluster takes an update that changes nothing
    update: {}
  - name: no spec
    create: {spec: null}
    refused: {field: spec, message: Required}
  - name: the former name of admin
    create: {spec: {identity: {mode: Embedded}}}
    refused: {message: unknown field}

  - name: no storageRef
    create: {spec: {storageRef: null}}
    refused: {field: spec.storageRef, message: spec.storageRef is required}
  - name: an empty storageRef
    create: {spec: {storageRef: ""}}
    refused: {field: spec.storageRef, message: spec.storageRef is required}
  - name: no platformConfigRef
    create: {spec: {platformConfigRef: null}}
    refused: {field: spec.platformConfigRef, message: spec.platformConfigRef is required}
  - name: an empty platformConfigRef
    create: {spec: {platformConfigRef: ""}}
    refused: {field: spec.platformConfigRef, message: should match}
  - name: a version of two numbers
    create: {spec: {version: "8.9"}}
    refused: {field: spec.version, message: should match}
  - name: a duration without a part
    create: {spec: {backup: {primaryStorage: {checkpointInterval: PT}}}}
    refused: {field: spec.backup.primaryStorage.checkpointInterval, message: should match}
  - name: an email address without a domain
    create: {spec: {auth: {basic: {adminEmail: admin@localhost}}}}
    refused: {field: spec.auth.basic.adminEmail, message: should match}
  - name: a size that Go cannot read
    create: {spec: {zeebe: {storageSize: "1e1.5"}}}
    refused: {field: spec.zeebe.storageSize, message: should match}

  - name: partitions can be added, kept and raised
    steps:
      - update: {spec: {zeebe: {partitions: 3}}}
      - update: {spec: {suspend: true}}
      - update: {spec: {zeebe: {partitions: 4}}}
  - name: partitions cannot be lowered or removed
    steps:
      - create: {spec: {zeebe: {partitions: 3}}}
      - {update: {spec: {zeebe: {partitions: 2}}}, refused: *partitions}
      - {update: {spec: {zeebe: {partitions: null}}}, refused: *partitions}
      - {update: {spec: {zeebe: null}}, refused: *partitions}

  - name: a storage class stays while the rest changes
    steps:
      - create: {spec: {zeebe: {storageClassName: fast}}}
      - update: {spec: {zeebe: {replicas: 3}}}
  - name: a storage class cannot be changed or removed
    steps:
      - create: {spec: {zeebe: {storageClassName: fast}}}
      - {update: {spec: {zeebe: {storageClassName: slow}}}, refused: *class}
      - {update: {spec: {zeebe: {storageClassName: ""}}}, refused: *class}
      - {update: {spec: {zeebe: {storageClassName: null}}}, refused: *class}
      - {update: {spec: {zeebe: null}}, refused: *class}
  - name: a storage class cannot be added, since the volumes exist by then
    steps:
      - {update: {spec: {zeebe: {storageClassName: fast}}}, refused: *class}
      - update: {spec: {zeebe: {replicas: 3}}}
      - {update: {spec: {zeebe: {storageClassName: fast}}}, refused: *class}
      - {update: {spec: {zeebe: {storageClassName: ""}}}, refused: *class}

  - name: a size can be added, respelled, raised and removed
    steps:
      - update: {spec: {zeebe: {storageSize: 1Gi}}}
      - update: {spec: {zeebe: {storageSize: 1073741824}}}
      - update: {spec: {zeebe: {storageSize: 1024Mi}}}
      - update: {spec: {zeebe: {storageSize: 2G}}}
      - update: {spec: {zeebe: null}}
  - name: sizes compare as quantities
    steps:
      - create: {spec: {zeebe: {storageSize: 10Gi}}}
      - {update: {spec: {zeebe: {storageSize: 9Gi}}}, refused: *shrunk}
      - {update: {spec: {zeebe: {storageSize: 10G}}}, refused: *shrunk}
      - {update: {spec: {zeebe: {storageSize: 10737418239}}}, refused: *shrunk}

  - name: a replication factor of all brokers
    create: {spec: {zeebe: {replicas: 3, replicationFactor: 3}}}
  - name: a replication factor above the brokers
    create: {spec: {zeebe: {replicas: 3, replicationFactor: 4}}}
    refused: {field: spec.zeebe.replicationFactor, message: zeebe.replicationFactor must not exceed zeebe.replicas}
  - name: a replication factor whose brokers come from a preset
    create: {spec: {zeebe: {replicationFactor: 3}}}
  - name: no brokers and no replication factor
    create: {spec: {zeebe: {replicas: 0}}}

  - name: a client without its secret
    create: {spec: {auth: {clientId: orders}}}
    refused: {field: spec.auth.clientSecretRef, message: auth.clientId requires auth.clientSecretRef}
  - name: an empty client id needs no secret
    create: {spec: {auth: {clientId: "", audience: orders-api}}}
  - name: a Secret of another namespace
    create: {spec: {auth: {clientId: orders, clientSecretRef: {name: oidc, namespace: platform, key: secret}}}}
    refused: {message: unknown field}

  - name: a variable with a value and a source
    create: {spec: {zeebe: {extraEnv: [{name: A, value: b}, {name: POD, value: b, valueFrom: *podName}]}}}
    refused: {field: "spec.zeebe.extraEnv[1]", message: "an extraEnv entry sets value or valueFrom, never both"}
  - name: a variable with an empty value and a source
    create: {spec: {extraEnv: [{name: POD, value: "", valueFrom: *podName}]}}
  - name: a variable twice
    create: {spec: {extraEnv: [{name: A, value: b}, {name: A, value: c}]}}
    refused: {field: "spec.extraEnv[1]", message: Duplicate}

  - name: a scratch volume with a class and no size
    create: {spec: {backup: {dump: {scratchVolume: {storageClassName: fast}}}}}
    refused: {field: spec.backup.dump.scratchVolume.sizeLimit, message: a scratch volume with a storage class needs a sizeLimit to request}
  - name: a scratch volume on the node's disk
    create: {spec: {backup: {dump: {scratchVolume: {}}}}}
