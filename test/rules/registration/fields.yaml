# What the CRD alone decides about a registration.
anchors:
  - &unknownInput
    field: spec.grantTemplates
    message: each requiresInputs item of a grant template must name an input of the registration
  - &key {name: key, from: encryption-key/keyRef}
  - &principal {name: principal, from: cloud-identity/principal}
  - &read {name: read, format: aws-iam-statement, template: {Effect: Allow}}
  - &write {<<: *read, name: write}
  - &ready {type: Ready, status: "True", reason: Healthy, message: "", lastTransitionTime: "2030-01-01T00:00:00Z"}
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRegistration
  metadata: {name: bucket}
  spec:
    sections: [backup-storage]
    label: Bucket
    mode: Optional
    serviceAccount: {namespace: plugins, name: bucket}
    deletionPolicies: [Delete]
cases:
  - name: the minimal registration, and an update that changes nothing
    update: {}
    warnings: []
  - name: nothing that is required
    create: {spec: {sections: null, label: null, mode: null, serviceAccount: null, deletionPolicies: null}}
    refused:
      - {field: spec.sections, message: Required value}
      - {field: spec.label, message: Required value}
      - {field: spec.mode, message: Required value}
      - {field: spec.serviceAccount, message: Required value}
      - {field: spec.deletionPolicies, message: Required value}
  - name: a name of 63 characters
    create: {metadata: {name: &chars63 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
  - name: a name of 64 characters
    create: {metadata: {name: &chars64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    refused: {field: metadata.name, message: "metadata.name must be at most 63 characters, because it is used as a label value"}
  - name: no section
    create: {spec: {sections: []}}
    refused: {field: spec.sections, message: sections must list at least one section}
  - name: an unknown mode
    create: {spec: {mode: Required}}
    refused: {field: spec.mode, message: Unsupported value}
  - name: a dot may stand in the name of a ServiceAccount, and not in its namespace
    steps:
      - create: {spec: {serviceAccount: {name: bucket.v2}}}
      - update: {spec: {serviceAccount: {namespace: plugins.v2, name: Bucket}}}
        refused:
          - {field: spec.serviceAccount.namespace, message: should match}
          - {field: spec.serviceAccount.name, message: should match}
  - name: empty texts
    create:
      spec:
        label: ""
        controller: {name: ""}
        choices: [{name: "", specs: [{label: "", value: ""}]}]
        limits: [{label: "", value: ""}]
        metricQueries: [{label: "", query: ""}]
    refused:
      - {field: spec.label, message: at least 1 chars}
      - {field: spec.controller.name, message: at least 1 chars}
      - {field: "spec.choices[0].name", message: at least 1 chars}
      - {field: "spec.choices[0].specs[0].label", message: at least 1 chars}
      - {field: "spec.limits[0].label", message: at least 1 chars}
      - {field: "spec.metricQueries[0].label", message: at least 1 chars}
      - {field: "spec.metricQueries[0].query", message: at least 1 chars}

  - name: both deletion policies
    create: {spec: {deletionPolicies: [Orphan, Delete]}}
  - name: deletion policies without Delete
    steps:
      - create: {spec: {deletionPolicies: [Orphan]}}
        refused: &noDelete {field: spec.deletionPolicies, message: deletionPolicies must contain Delete}
      - {create: {spec: {deletionPolicies: []}}, refused: *noDelete}
  - name: three deletion policies
    create: {spec: {deletionPolicies: [Delete, Orphan, Delete]}}
    refused: {field: spec.deletionPolicies, message: at most 2 items}

  - name: an input reads a section and an output
    create: {spec: {inputs: [{name: *chars63, from: keys.example.com/keyRef2, required: true, formats: [aws-kms-arn]}]}}
  - name: inputs that do not
    create:
      spec:
        inputs: [{name: a, from: encryption-key}, {name: b, from: /keyRef}, {name: c, from: a/b/c}, {name: d, from: a/key-ref}, {name: e, from: A/b}]
    refused:
      - {field: "spec.inputs[0].from", message: should match}
      - {field: "spec.inputs[1].from", message: should match}
      - {field: "spec.inputs[2].from", message: should match}
      - {field: "spec.inputs[3].from", message: should match}
      - {field: "spec.inputs[4].from", message: should match}
  - name: an input name of 64 characters
    create: {spec: {inputs: [{<<: *key, name: *chars64}]}}
    refused: {field: "spec.inputs[0].name", message: Too long}
  - name: list entries twice
    create:
      spec:
        inputs: [*key, {<<: *principal, name: key}]
        outputs: [{key: url}, {key: url, format: url}]
        grantTemplates: [*read, {<<: *read, description: Again.}]
        deletionPolicies: [Delete, Delete]
    refused:
      - {field: "spec.inputs[1]", message: Duplicate value}
      - {field: "spec.outputs[1]", message: Duplicate value}
      - {field: "spec.grantTemplates[1]", message: Duplicate value}
      - {field: "spec.deletionPolicies[1]", message: Duplicate value}

  - name: templates that require no input
    create: {spec: {grantTemplates: [*read, {<<: *write, requiresInputs: []}]}}
  - name: a template that requires both inputs
    create: {spec: {inputs: [*key, *principal], grantTemplates: [{<<: *read, requiresInputs: [principal, key]}]}}
  - name: one required input of one template is unknown
    create: {spec: {inputs: [*key], grantTemplates: [*read, {<<: *write, requiresInputs: [key, principal]}]}}
    refused: *unknownInput
  - name: the inputs are removed from under a template
    steps:
      - create: {spec: {inputs: [*key], grantTemplates: [{<<: *read, requiresInputs: [key]}]}}
      - {update: {spec: {inputs: null}}, refused: *unknownInput}
  - name: a template that is no object, in an unknown format
    create: {spec: {grantTemplates: [{name: read, format: gcp-role, template: [Allow]}]}}
    refused:
      - {field: "spec.grantTemplates[0].format", message: Unsupported value}
      - {field: "spec.grantTemplates[0].template", message: must be of type object}

  - name: a status is written and removed whole
    steps:
      - status: {status: {observedGeneration: 1, conditions: [*ready, {<<: *ready, type: Accepted}]}}
      - status: {status: {conditions: [*ready, *ready]}}
        refused: {field: "status.conditions[1]", message: Duplicate value}
      - status: {status: null}
---
# The costliest registration: each of 32 templates looks 32 times for the last of 32 inputs.
anchors:
  - &input {from: encryption-key/keyRef}
  - &last aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &template
    format: aws-iam-statement
    template: {Effect: Allow}
    requiresInputs: [
      *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last,
      *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last, *last]
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRegistration
  metadata: {name: bucket}
  spec:
    sections: [backup-storage]
    label: Bucket
    mode: Optional
    serviceAccount: {namespace: plugins, name: bucket}
    deletionPolicies: [Delete]
    inputs: [
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa01},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa02},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa03},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa04},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa05},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa06},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa07},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa08},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa09},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa10},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa11},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa12},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa13},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa14},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa15},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa16},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa17},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa18},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa19},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa20},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa21},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa22},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa23},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa24},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa25},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa26},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa27},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa28},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa29},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa30},
      {<<: *input, name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa31},
      {<<: *input, name: *last}]
    grantTemplates: [
      {<<: *template, name: t1}, {<<: *template, name: t2}, {<<: *template, name: t3}, {<<: *template, name: t4},
      {<<: *template, name: t5}, {<<: *template, name: t6}, {<<: *template, name: t7}, {<<: *template, name: t8},
      {<<: *template, name: t9}, {<<: *template, name: t10}, {<<: *template, name: t11}, {<<: *template, name: t12},
      {<<: *template, name: t13}, {<<: *template, name: t14}, {<<: *template, name: t15}, {<<: *template, name: t16},
      {<<: *template, name: t17}, {<<: *template, name: t18}, {<<: *template, name: t19}, {<<: *template, name: t20},
      {<<: *template, name: t21}, {<<: *template, name: t22}, {<<: *template, name: t23}, {<<: *template, name: t24},
      {<<: *template, name: t25}, {<<: *template, name: t26}, {<<: *template, name: t27}, {<<: *template, name: t28},
      {<<: *template, name: t29}, {<<: *template, name: t30}, {<<: *template, name: t31}, {<<: *template, name: t32}]
cases:
  - name: 32 inputs and 32 templates
    create: {}
    dryRun: true
  - name: 33 inputs, 33 templates and 33 required inputs
    create: {}
    jsonPatch:
      - {op: add, path: /spec/inputs/-, value: {<<: *input, name: more}}
      - {op: add, path: /spec/grantTemplates/-, value: {<<: *template, name: more}}
      - {op: add, path: /spec/grantTemplates/0/requiresInputs/-, value: more}
    refused:
      - {field: spec.inputs, message: at most 32 items}
      - {field: spec.grantTemplates, message: at most 32 items}
      - {field: "spec.grantTemplates[0].requiresInputs", message: at most 32 items}
