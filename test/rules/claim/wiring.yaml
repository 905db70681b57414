# How selections fit together. No Environment exists, so the registrations give the policy.
anchors:
  - &registration {apiVersion: plugins.camunda.io/v1alpha1, kind: PluginRegistration}
  - &option {label: Option, mode: Optional, serviceAccount: {namespace: plugins, name: plugin}, deletionPolicies: [Delete]}
  - &section {apiVersion: plugins.camunda.io/v1alpha1, kind: PluginSection}
  - &many {label: Section, selection: Many, appliesTo: [CamundaClusterClaim]}
  - &storage {section: secondary-storage, registration: storage}
  - &awsKey {section: encryption-key, registration: aws-key}
  - &volumes {section: volume-encryption, registration: volumes}
  - &access {section: access, registration: anything}
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: small}, spec: {cluster: {}}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: camunda-8-9-0}, spec: {version: 8.9.0}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: my-platform-config}, spec: {}}
  - {<<: *section, metadata: {name: extras}, spec: *many}
  - {<<: *section, metadata: {name: extras-anything}, spec: {<<: *many, selection: One}}
  - {<<: *registration, metadata: {name: storage}, spec: {<<: *option, sections: [secondary-storage]}}
  - <<: *registration
    metadata: {name: anything}
    spec: {<<: *option, sections: [access, cloud-identity, connectors-permissions, encryption-key, extras, extras-anything]}
  - {<<: *registration, metadata: {name: aws-key}, spec: {<<: *option, sections: [encryption-key], outputs: [{key: keyRef, format: aws-kms-arn}]}}
  - {<<: *registration, metadata: {name: gcp-key}, spec: {<<: *option, sections: [encryption-key], outputs: [{key: keyRef, format: gcp-kms-name}]}}
  - <<: *registration
    metadata: {name: volumes}
    spec:
      <<: *option
      sections: [volume-encryption, extras]
      inputs: [{name: key, from: encryption-key/keyRef, required: true, formats: [aws-kms-arn]}]
  - <<: *registration
    metadata: {name: volume-reader}
    spec: {<<: *option, sections: [encryption-key, volume-encryption, extras], inputs: [{name: class, from: volume-encryption/storageClassName}]}
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec:
    presetRef: small
    releaseRef: camunda-8-9-0
    platformConfigRef: my-platform-config
    plugins: [*storage]
cases:
  - name: a namespace needs no label
    create: {}
    warnings: []
  - name: no secondary storage
    create: {spec: {plugins: [*access]}}
    warnings: ['spec.plugins: NoSecondaryStorage: the claim selects nothing in section "secondary-storage", so it can never get a cluster']
  - name: no release
    create: {spec: {releaseRef: null}}
    warnings: [a claim gets its versions from spec.releaseRef]
  - name: a release, a section and a registration that do not exist yet
    create: {spec: {releaseRef: next, plugins: [*storage, {section: monitoring, registration: dashboards}]}}
    warnings:
      - 'spec.releaseRef: InvalidReference: the claim names objects that do not exist: CamundaRelease "next"'
      - 'spec.plugins[1].section: InvalidReference: the claim names objects that do not exist: PluginSection "monitoring"'
      - 'spec.plugins[1].registration: InvalidReference: the claim names objects that do not exist: PluginRegistration "dashboards"'
  - name: a flood of warnings is cut short
    create: {spec: {plugins: [*storage,
      {section: s1, registration: r1}, {section: s2, registration: r2}, {section: s3, registration: r3}, {section: s4, registration: r4},
      {section: s5, registration: r5}, {section: s6, registration: r6}, {section: s7, registration: r7}, {section: s8, registration: r8}]}}
    warnings: [and 2 more warnings]

  - name: a registration in a section that it does not serve
    create: {spec: {plugins: [*storage, {section: access, registration: aws-key}]}}
    refused:
      field: spec.plugins[1].section
      message: 'NotAllowed: PluginRegistration "aws-key" does not serve section "access"; it serves: encryption-key'
  - name: two options of a section that takes many
    create: {spec: {plugins: [*storage, {section: extras, registration: anything}, {section: extras, registration: volume-reader}]}}
    warnings: []
  - name: two options of a section that takes one
    create: {spec: {plugins: [*awsKey, {<<: *awsKey, registration: gcp-key}]}}
    refused:
      field: spec.plugins[1].registration
      message: 'NotAllowed: section "encryption-key" takes one option, and the claim selects "aws-key" and "gcp-key"'
  - name: two selections with one request name
    create: {spec: {plugins: [{section: extras, registration: anything}, {section: extras-anything, registration: anything}]}}
    refused:
      field: spec.plugins[1].registration
      message: 'NotAllowed: the selections extras/anything and extras-anything/anything get the same request name "orders-extras-anything"'
  - name: the same sections with two request names
    create: {spec: {plugins: [{section: extras, registration: volume-reader}, {section: extras-anything, registration: anything}]}}

  - name: the fields of slots, while nothing fills them
    create:
      spec: &slotFields
        cluster:
          externalUrl: https://orders.example.com
          serviceAccount: {annotations: {role: cluster}}
          connectors: {serviceAccount: {annotations: {role: connectors}}}
          zeebe: {storageClassName: fast}
        attachments: {optimize: {managementAuthConfigRef: management, externalUrl: "https://optimize.example.com"}}
  - name: filled slots, while their fields are empty
    create:
      spec:
        plugins: &slots [*access, *awsKey, *volumes, {<<: *access, section: cloud-identity}, {<<: *access, section: connectors-permissions}]
        cluster: {externalUrl: "", serviceAccount: {annotations: {}}, zeebe: {storageClassName: ""}}
  - name: SlotConflict
    create: {spec: {<<: *slotFields, plugins: *slots}}
    refused:
      - field: spec.cluster.externalUrl
        message: 'SlotConflict: spec.cluster.externalUrl is filled by section "access", so the claim cannot set it; remove the field'
      - {field: spec.attachments.optimize.externalUrl, message: is filled by section "access"}
      - {field: spec.cluster.serviceAccount.annotations, message: is filled by section "cloud-identity"}
      - {field: spec.cluster.connectors.serviceAccount.annotations, message: is filled by section "connectors-permissions"}
      - {field: spec.cluster.zeebe.storageClassName, message: is filled by section "volume-encryption"}

  - name: an input may stand before its source
    create: {spec: {plugins: [*storage, *volumes, *awsKey]}}
    warnings: []
  - name: an optional input needs no source
    create: {spec: {plugins: [*storage, {section: extras, registration: volume-reader}]}}
    warnings: []
  - name: MissingInput
    create: {spec: {plugins: [*storage, *volumes]}}
    refused:
      field: spec.plugins[1].registration
      message: >-
        MissingInput: registration "volumes" of section "volume-encryption" needs the input "key" from encryption-key/keyRef,
        and the claim selects nothing in section "encryption-key"
  - name: a source of another format
    create: {spec: {plugins: [*volumes, {<<: *awsKey, registration: gcp-key}]}}
    refused:
      field: spec.plugins[0].registration
      message: 'registration "gcp-key" gives it in the format "gcp-kms-name"; select an option that gives one of: aws-kms-arn'
  - name: a source that declares no format
    create: {spec: {plugins: [*volumes, {<<: *awsKey, registration: anything}]}}
  - name: WiringCycle names only the sections on the cycle
    create: {spec: {plugins: [{section: extras, registration: volumes}, *volumes, {section: encryption-key, registration: volume-reader}]}}
    refused: {field: spec.plugins, message: "WiringCycle: the inputs of these sections form a cycle: encryption-key, volume-encryption;"}
  - name: an option that reads its own section
    create: {spec: {plugins: [{section: volume-encryption, registration: volume-reader}]}}
    refused: {field: spec.plugins, message: "form a cycle: volume-encryption;"}
