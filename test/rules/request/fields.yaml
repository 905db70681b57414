anchors:
  - &ready {type: Ready, status: "True", reason: Healthy, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRequest
  metadata: {name: orders-backup-storage, namespace: shop}
  spec:
    section: backup-storage
    registration: bucket
    claimRef: {kind: CamundaClusterClaim, name: orders}
    deletionPolicy: Delete
    target: {kind: CamundaCluster, name: orders}
cases:
  - name: an update that changes nothing
    steps:
      - create: {}
        jsonPatch: [{op: add, path: /spec/parameters, value: {nothing: null}}]
      - update: {}
  - name: nothing that is required
    create: {spec: {section: null, registration: null, claimRef: null, deletionPolicy: null, target: null}}
    refused:
      - {field: spec.section, message: Required value}
      - {field: spec.registration, message: Required value}
      - {field: spec.claimRef, message: Required value}
      - {field: spec.deletionPolicy, message: Required value}
      - {field: spec.target, message: Required value}
  - name: malformed values
    create:
      spec:
        section: ""
        claimRef: {kind: CamundaCluster}
        target: {name: "", additionalServiceAccounts: [orders-es-es, Orders]}
    refused:
      - {field: spec.section, message: at least 1 chars}
      - {field: spec.claimRef.kind, message: Unsupported value}
      - {field: spec.target.name, message: at least 1 chars}
      - {field: "spec.target.additionalServiceAccounts[1]", message: should match}
  - name: a name of 63 characters
    create: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - name: a name of 64 characters
    create: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    refused: {field: metadata.name, message: "metadata.name must be at most 63 characters, because it is used as a label value"}

  - name: what can change
    update:
      spec:
        deletionPolicy: Orphan
        inputs: {key: arn}
        parameters: {retentionDays: 7}
        target: {serviceAccountName: orders-camunda, additionalServiceAccounts: [orders-es-es]}
  - name: what cannot
    steps:
      - update: {spec: {section: access}}
        refused: {field: spec.section, message: "section is immutable: delete the request and create a new one"}
      - update: {spec: {registration: other}}
        refused: {field: spec.registration, message: "registration is immutable: delete the request and create a new one"}
      - update: {spec: {claimRef: {name: other}}}
        refused: &claimRef {field: spec.claimRef, message: "claimRef is immutable: delete the request and create a new one"}
      - update: {spec: {claimRef: {kind: CamundaManagementClusterClaim}}}
        refused: *claimRef
      - update: {spec: {target: {kind: CamundaManagementCluster}}}
        refused: {field: spec.target.kind, message: "target.kind is immutable: delete the request and create a new one"}
      - update: {spec: {target: {name: other}}}
        refused: {field: spec.target.name, message: "target.name is immutable: delete the request and create a new one"}
  - name: a fixed field cannot be unset on the way to another value
    steps:
      - {update: {spec: {target: {name: null}}}, refused: {field: spec.target.name, message: Required value}}
      - {update: {spec: {target: null}}, refused: {field: spec.target, message: Required value}}
      - {update: {spec: null}, refused: {field: spec, message: Required value}}

  - name: a status is written and removed whole
    steps:
      - status:
          status:
            observedGeneration: 1
            conditions: [*ready, {<<: *ready, type: OutputsReady}]
            outputs: {objectStorageConfig: orders-backups}
            summary: [{label: Size, value: ""}, {label: Quota, value: 90%, severity: Warning}]
            summaryTime: "2030-01-01T00:00:00Z"
            podSelector: {matchLabels: {app: bucket}}
            links: [{name: Console, url: "https://example.com"}]
            resources: [{kind: Bucket, name: orders, id: arn, location: eu-west-1, role: backups, onOrphan: Kept}]
        stored: {status: {summary: [{severity: Info}, {severity: Warning}]}}
      - status: {status: null}
  - name: a malformed status
    status:
      status:
        conditions: [*ready, *ready]
        outputs: {port: 443}
        summary: [{label: Size, value: "", severity: Fatal}]
        links: [{name: Console, url: ""}]
        resources: [{kind: Bucket, name: orders}]
    # Kubernetes 1.30 leaves "status." out of the path of a schema error, so these name no field.
    refused:
      - {message: Duplicate value}
      - {message: outputs.port in body must be of type string}
      - {message: 'Unsupported value: "Fatal"'}
      - {message: "links[0].url in body should be at least 1 chars"}
      - {message: Required value}
