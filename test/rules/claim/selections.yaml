# spec.plugins is a set of selections that is fixed at creation.
anchors:
  - &fixed
    field: spec.plugins
    message: sections and their registrations are fixed after creation. Only the parameters of a selection can change
  - &first {section: a, registration: one}
  - &second {section: b, registration: two}
  - &long {section: sssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssss}
  - &most [
      {<<: *long, registration: r1}, {<<: *long, registration: r2}, {<<: *long, registration: r3}, {<<: *long, registration: r4},
      {<<: *long, registration: r5}, {<<: *long, registration: r6}, {<<: *long, registration: r7}, {<<: *long, registration: r8},
      {<<: *long, registration: r9}, {<<: *long, registration: r10}, {<<: *long, registration: r11}, {<<: *long, registration: r12},
      {<<: *long, registration: r13}, {<<: *long, registration: r14}, {<<: *long, registration: r15}, {<<: *long, registration: r16},
      {<<: *long, registration: r17}, {<<: *long, registration: r18}, {<<: *long, registration: r19}, {<<: *long, registration: r20},
      {<<: *long, registration: r21}, {<<: *long, registration: r22}, {<<: *long, registration: r23}, {<<: *long, registration: r24},
      {<<: *long, registration: r25}, {<<: *long, registration: r26}, {<<: *long, registration: r27}, {<<: *long, registration: r28},
      {<<: *long, registration: r29}, {<<: *long, registration: r30}, {<<: *long, registration: r31}, {<<: *long, registration: r32}]
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec:
    presetRef: small
    plugins: [*first, *second]
cases:
  - name: reordered
    update: {spec: {plugins: [*second, *first]}}
  - name: parameters are added, changed and removed
    steps:
      - update: {spec: {plugins: [{<<: *first, parameters: {size: 1}}, *second]}}
      - update: {spec: {plugins: [{<<: *first, parameters: {size: 2}}, *second]}}
      - update: {spec: {plugins: [*first, *second]}}
  - name: one added
    update: {spec: {plugins: [*first, *second, {section: c, registration: three}]}}
    refused: *fixed
  - name: one removed
    update: {spec: {plugins: [*first]}}
    refused: *fixed
  - name: another registration
    update: {spec: {plugins: [*first, {section: b, registration: three}]}}
    refused: *fixed
  - name: another section
    update: {spec: {plugins: [*first, {section: c, registration: two}]}}
    refused: *fixed
  - name: the registrations trade sections
    update: {spec: {plugins: [{section: a, registration: two}, {section: b, registration: one}]}}
    refused: *fixed
  - name: emptied
    update: {spec: {plugins: []}}
    refused: *fixed
  - name: removed
    update: {spec: {plugins: null}}
    refused: *fixed
  - name: removed with the whole spec
    update: {spec: null}
    refused: {field: spec, message: Required value}
  - name: added to a claim that had none
    steps:
      - create: {spec: {plugins: null}}
      - {update: {spec: {plugins: [*first]}}, refused: *fixed}
  - name: none and an empty list are the same
    steps:
      - create: {spec: {plugins: null}}
      - update: {spec: {plugins: []}}
      - {update: {spec: {plugins: [*first]}}, refused: *fixed}
      - update: {spec: {plugins: null}}

  - name: the same selection twice
    create: {spec: {plugins: [*first, {<<: *first, parameters: {size: 1}}]}}
    refused: {field: "spec.plugins[1]", message: Duplicate value}
  - name: empty names
    create: {spec: {plugins: [{section: "", registration: ""}]}}
    refused:
      - {field: "spec.plugins[0].section", message: at least 1 chars}
      - {field: "spec.plugins[0].registration", message: at least 1 chars}
  - name: no registration
    create: {spec: {plugins: [{section: a}]}}
    refused: {field: "spec.plugins[0].registration", message: Required value}
  - name: names of 254 characters
    create: {spec: {plugins: [{section: &tooLong ssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssssss, registration: *tooLong}]}}
    refused:
      - {field: "spec.plugins[0].section", message: Too long}
      - {field: "spec.plugins[0].registration", message: Too long}
  - name: 32 selections in the longest section, then reordered
    steps:
      - create: {spec: {plugins: *most}}
      - update: {}
        jsonPatch: [{op: move, from: /spec/plugins/0, path: /spec/plugins/-}]
  - name: 33 selections
    create: {spec: {plugins: *most}}
    jsonPatch: [{op: add, path: /spec/plugins/-, value: *first}]
    refused: {field: spec.plugins, message: at most 32 items}
