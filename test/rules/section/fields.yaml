base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginSection
  metadata: {name: monitoring}
  spec: {label: Monitoring, selection: One, appliesTo: [CamundaClusterClaim]}
cases:
  - name: the minimal section, and an update that changes nothing
    update: {}
  - name: nothing that is required
    create: {spec: {label: null, selection: null, appliesTo: null}}
    refused:
      - {field: spec.label, message: Required value}
      - {field: spec.selection, message: Required value}
      - {field: spec.appliesTo, message: Required value}
  - name: values that do not exist
    create: {spec: {label: "", selection: Two, slot: monitoring, appliesTo: [CamundaCluster]}}
    refused:
      - {field: spec.label, message: at least 1 chars}
      - {field: spec.selection, message: Unsupported value}
      - {field: spec.slot, message: Unsupported value}
      - {field: "spec.appliesTo[0]", message: Unsupported value}
  - name: a name of 63 characters
    create: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - name: a name of 64 characters
    create: {metadata: {name: &chars64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    refused: {field: metadata.name, message: "metadata.name must be at most 63 characters, because it is used as a label value"}

  - name: many options without a slot
    create: {spec: {selection: Many}}
  - name: one option with a slot
    create: {spec: {slot: externalAccess}}
  - name: many options with a slot
    create: {spec: {selection: Many, slot: externalAccess}}
    refused: {field: spec.selection, message: "a section with a slot must have selection One, because a slot fills one field"}
  - name: an empty option label of 64 characters
    create: {spec: {emptyOptionLabel: *chars64}}
  - name: an empty option label counts characters, not bytes
    create: {spec: {emptyOptionLabel: üüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüüü}}
  - name: an empty option label of 65 characters
    create: {spec: {emptyOptionLabel: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    refused: {field: spec.emptyOptionLabel, message: emptyOptionLabel must be at most 64 characters}
  - name: both kinds of claim
    create: {spec: {appliesTo: [CamundaClusterClaim, CamundaManagementClusterClaim]}}
  - name: no kind of claim
    create: {spec: {appliesTo: []}}
    refused: {field: spec.appliesTo, message: appliesTo must list at least one claim kind}

  - name: outputs
    create: {spec: {outputs: [{key: url, description: The dashboard., format: url}, {key: Port2}]}}
  - name: output keys that are not a letter, then letters and digits
    create: {spec: {outputs: [{key: 2nd}, {key: dashboard-url}]}}
    refused:
      - {field: "spec.outputs[0].key", message: should match}
      - {field: "spec.outputs[1].key", message: should match}
  - name: an output twice
    create: {spec: {outputs: [{key: url}, {key: url, format: url}]}}
    refused: {field: "spec.outputs[1]", message: Duplicate value}
  - name: an order past 32 bits
    create: {spec: {order: 2147483648}}
    refused: {field: spec.order, message: less than or equal to}
