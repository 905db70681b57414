anchors:
  - &applied {type: Applied, status: "True", reason: Healthy, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: Grant
  metadata:
    name: orders-backup-storage-read
    namespace: shop
    labels: {plugins.camunda.io/registration: existing-object-storage}
  spec:
    cluster: {name: orders}
    template: read
    format: aws-iam-statement
    fragment: {Effect: Allow, Condition: null}
cases:
  - name: a Grant may come before its cluster
    create: {}
    warnings: []
  - name: a registration that does not exist
    create: {metadata: {labels: {plugins.camunda.io/registration: bucket}}}
    warnings: ['InvalidReference: PluginRegistration "bucket" does not exist']
  - name: an update that changes nothing
    update: {}
  - name: nothing that is required
    create: {spec: {cluster: null, template: null, format: null, fragment: null}}
    refused:
      - {field: spec.cluster, message: Required value}
      - {field: spec.template, message: Required value}
      - {field: spec.format, message: Required value}
      - {field: spec.fragment, message: Required value}
  - name: malformed values
    create: {spec: {cluster: {name: ""}, template: "", fragment: [Allow]}}
    refused:
      - {field: spec.cluster.name, message: at least 1 chars}
      - {field: spec.template, message: at least 1 chars}
      - {field: spec.fragment, message: must be of type object}
  - name: a name of 63 characters
    create: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - name: a name of 64 characters
    create: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    refused: {field: metadata.name, message: "metadata.name must be at most 63 characters, because it is used as a label value"}

  - name: only the fragment can change
    steps:
      - update: {spec: {fragment: {Action: ["s3:GetObject"]}}}
      - update: {spec: {cluster: {name: other}}}
        refused: {field: spec.cluster, message: "cluster is immutable: delete the grant and create a new one"}
      - update: {spec: {template: write}}
        refused: {field: spec.template, message: "template is immutable: delete the grant and create a new one"}
      - update: {spec: {format: gcp-role}}
        refused: {field: spec.format, message: Unsupported value}
  - name: a fixed field cannot be unset on the way to another value
    steps:
      - {update: {spec: {cluster: null}}, refused: {field: spec.cluster, message: Required value}}
      - {update: {spec: null}, refused: {field: spec, message: Required value}}
  - name: a status is written and removed whole
    steps:
      - status: {status: {conditions: [*applied, {<<: *applied, type: Ready}]}}
      - status: {status: {conditions: [*applied, *applied]}}
        refused: {field: "status.conditions[1]", message: Duplicate value}
      - status: {status: null}
