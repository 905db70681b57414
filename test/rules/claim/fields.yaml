# What the CRD alone decides about a claim. Nothing that these claims name exists, which only warns.
anchors:
  - &badName
    field: metadata.name
    message: >-
      metadata.name must be a DNS-1035 label of at most 40 characters,
      because the claim adds a suffix to it in the names of the resources that it writes
  - &notYours
    field: spec.cluster
    message: >-
      spec.cluster must not set presetRef, releaseRef, platformConfigRef, suspend, version, connectors.version,
      serviceAccount.name, connectors.serviceAccount.name, storageRef, or backupStorageRef:
      the claim, its release, the claim controller, or a selected section sets them
  - &ready {type: Ready, status: "True", reason: Healthy, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec: {presetRef: small}
cases:
  - name: the minimal claim gets no default
    create: {}
    stored: {spec: {deletionPolicy: null, plugins: null, cluster: null, suspend: null}, status: null}
  - name: no spec
    create: {spec: null}
    refused: {field: spec, message: Required value}
  - name: no preset
    create: {spec: {presetRef: null}}
    refused: {field: spec.presetRef, message: Required value}
  - name: references that are no names
    create: {spec: {presetRef: Small, releaseRef: camunda-8.9, platformConfigRef: ""}}
    refused:
      - {field: spec.presetRef, message: should match}
      - {field: spec.releaseRef, message: should match}
      - {field: spec.platformConfigRef, message: should match}
  - name: an unknown deletion policy
    create: {spec: {deletionPolicy: Retain}}
    refused: {field: spec.deletionPolicy, message: Unsupported value}
  - name: a downgrade is a version or empty
    steps:
      - create: {spec: {allowVersionDowngrade: 8.9.0}}
      - update: {spec: {allowVersionDowngrade: ""}}
      - update: {spec: {allowVersionDowngrade: "8.9"}}
        refused: {field: spec.allowVersionDowngrade, message: should match}

  - name: a name of 40 characters
    create: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - name: a name of 41 characters
    create: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    refused: *badName
  - name: a name of one letter
    create: {metadata: {name: a}}
  - name: a name with digits and hyphens
    create: {metadata: {name: a-1--2}}
  - name: a name that starts with a digit
    create: {metadata: {name: 1st}}
    refused: *badName
  - name: a name with a dot
    create: {metadata: {name: orders.eu}}
    refused: *badName
  - name: a generated name counts with its suffix
    steps:
      - create: {metadata: {name: null, generateName: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
        dryRun: true
      - create: {metadata: {name: null, generateName: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
        refused: *badName

  - name: cluster settings that are the claim's to make
    create:
      spec:
        cluster:
          externalUrl: https://orders.example.com
          documentStorageRef: documents
          serviceAccount: {annotations: {team: shop}}
          connectors: {enabled: true, serviceAccount: {annotations: {team: shop}}}
  - name: an empty string and false count as unset
    create: {spec: {cluster: {presetRef: "", releaseRef: "", storageRef: "", backupStorageRef: "", suspend: false}}}
  - name: each cluster field that someone else sets
    steps:
      - {create: {spec: {cluster: {presetRef: large}}}, refused: *notYours}
      - {create: {spec: {cluster: {releaseRef: next}}}, refused: *notYours}
      - {create: {spec: {cluster: {platformConfigRef: platform}}}, refused: *notYours}
      - {create: {spec: {cluster: {suspend: true}}}, refused: *notYours}
      - {create: {spec: {cluster: {version: 8.9.0}}}, refused: *notYours}
      - {create: {spec: {cluster: {connectors: {version: 8.9.0}}}}, refused: *notYours}
      - {create: {spec: {cluster: {serviceAccount: {name: admin}}}}, refused: *notYours}
      - {create: {spec: {cluster: {connectors: {serviceAccount: {name: admin}}}}}, refused: *notYours}
      - {create: {spec: {cluster: {storageRef: storage}}}, refused: *notYours}
      - {create: {spec: {cluster: {backupStorageRef: bucket}}}, refused: *notYours}
  - name: such a field cannot be added later
    steps:
      - {update: {spec: {cluster: {storageRef: storage}}}, refused: *notYours}
      - {update: {spec: {cluster: {indexReplicas: 1}}}}
      - {update: {spec: {cluster: {storageRef: storage}}}, refused: *notYours}
  - name: the zeebe rules of a CamundaCluster do not bind a claim
    steps:
      - create: {spec: {cluster: {zeebe: {partitions: 3, storageClassName: fast, storageSize: 20Gi}}}}
      - update: {spec: {cluster: {zeebe: {partitions: 1, storageClassName: slow, storageSize: 10Gi, replicas: 1, replicationFactor: 3}}}}

  - name: an update that changes nothing
    steps:
      - create:
          spec:
            plugins: [{section: a, registration: one, parameters: {nothing: null, list: [null]}}]
            cluster: {zeebe: {resources: {limits: {cpu: 1, memory: 1Gi}}}}
      - update: {}
      - status: {}
  - name: a status is written and removed whole
    steps:
      - status:
          status:
            observedGeneration: 1
            environment: production
            conditions: [*ready]
            cluster: {name: orders}
            requests: [{name: orders-a, section: a, registration: one, outputsReady: "True", ready: Unknown}]
            resolvedPolicy:
              deletionPolicy: Delete
              sections: {a: {allowed: [one]}}
              parameters: {one: {size: {value: 9007199254740993, claimEditable: true}}}
        stored: {status: {resolvedPolicy: {parameters: {one: {size: {value: 9007199254740993}}}}}}
      - status: {status: null}
        stored: {status: null}
  - name: a condition or a request twice
    status:
      status:
        conditions: [*ready, {<<: *ready, status: "False"}]
        requests: [{name: orders-a, section: a, registration: one}, {name: orders-a, section: b, registration: two}]
    refused:
      - {field: "status.conditions[1]", message: Duplicate value}
      - {field: "status.requests[1]", message: Duplicate value}
excuses:
  - rule: spec.cluster must not set
    change: drop oldSelf.hasValue() && self == oldSelf.value()
    reason: It differs only for a claim that was stored under a looser CRD.
  - rule: must be a DNS-1035 label of at most 40
    change: drop oldSelf.hasValue()
    reason: A name never changes, so it differs only for a claim that was stored under a looser CRD.
