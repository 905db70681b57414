# What an Environment lets a claim use. What is missing warns, and what is wrong is denied.
anchors:
  - &registration {apiVersion: plugins.camunda.io/v1alpha1, kind: PluginRegistration}
  - &option {label: Option, mode: Optional, serviceAccount: {namespace: plugins, name: plugin}, deletionPolicies: [Delete]}
  - &namespace {apiVersion: v1, kind: Namespace}
  - &storage {section: secondary-storage, registration: existing-secondary-storage}
  - &bucket {section: backup-storage, registration: bucket}
  - &large
    field: spec.presetRef
    message: 'NotAllowed: CamundaClusterPreset "large" is not in spec.presets.camundaCluster of Environment "production"; allowed: small, planned'
  - &beta
    field: spec.releaseRef
    message: 'NotAllowed: CamundaRelease "beta" is not in spec.releases.allowed of Environment "production"; allowed: camunda-8-9-0, camunda-8-8-0'
  - &noOrphan
    field: spec.deletionPolicy
    message: >-
      NotAllowed: the deletion policy is Orphan, and these registrations do not support it:
      PluginRegistration "bucket" of section "backup-storage"; set spec.deletionPolicy: Delete
given:
  - {<<: *namespace, metadata: {name: shop, labels: {fleet.camunda.io/environment: production}}}
  - {<<: *namespace, metadata: {name: archive, labels: {fleet.camunda.io/environment: keeping}}}
  - {<<: *namespace, metadata: {name: unlabelled}}
  - {<<: *namespace, metadata: {name: blank, labels: {fleet.camunda.io/environment: ""}}}
  - {<<: *namespace, metadata: {name: lost, labels: {fleet.camunda.io/environment: nowhere}}}
  - {<<: *namespace, metadata: {name: lenient, labels: {fleet.camunda.io/environment: production, fleetgate.io/enforcement: Warn}}}
  - {<<: *namespace, metadata: {name: misspelt, labels: {fleet.camunda.io/environment: production, fleetgate.io/enforcement: warn}}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: small}, spec: {cluster: {}}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: camunda-8-9-0}, spec: {version: 8.9.0}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: my-platform-config}, spec: {}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: large}, spec: {cluster: {}}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: camunda-8-8-0}, spec: {version: 8.8.0}}
  - {<<: *registration, metadata: {name: bucket}, spec: {<<: *option, sections: [backup-storage]}}
  - apiVersion: fleet.camunda.io/v1alpha1
    kind: Environment
    metadata: {name: production}
    spec:
      platformConfigRef: my-platform-config
      presets: {camundaCluster: [small, planned]}
      releases: {allowed: [camunda-8-9-0, camunda-8-8-0], default: camunda-8-9-0}
      sections:
        secondary-storage: {required: true, allowed: [existing-secondary-storage]}
        backup-storage: {default: bucket, allowed: [bucket, planned-bucket]}
        management-database: {required: true, allowed: [existing-database-configs]}
      parameters:
        existing-secondary-storage: {name: {value: shared}}
  - apiVersion: fleet.camunda.io/v1alpha1
    kind: Environment
    metadata: {name: keeping}
    spec:
      deletionPolicy: Orphan
      platformConfigRef: planned-platform
      presets: {camundaCluster: [small]}
      sections: {backup-storage: {allowed: [bucket]}}
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec:
    presetRef: small
    plugins: [*storage]
cases:
  - name: a claim within its Environment gets no warning and no default
    create: {}
    warnings: []
    stored: {spec: {releaseRef: null, platformConfigRef: null, plugins: [*storage]}}
  - name: a listed release and an allowed option
    create: {spec: {releaseRef: camunda-8-9-0, plugins: [*storage, *bucket]}}
    warnings: []

  - name: NoEnvironment
    create: {metadata: {namespace: unlabelled}, spec: {presetRef: large}}
    warnings: ['NoEnvironment: namespace "unlabelled" has no label fleet.camunda.io/environment, and an Environment exists']
  - name: an empty label is no label
    create: {metadata: {namespace: blank}}
    warnings: ['NoEnvironment: namespace "blank" has no label']
  - name: UnknownEnvironment
    create: {metadata: {namespace: lost}, spec: {presetRef: large}}
    warnings: ['UnknownEnvironment: namespace "lost" has the label fleet.camunda.io/environment=nowhere, and no Environment "nowhere" exists']
  - name: InvalidReference for what is allowed and does not exist yet
    create: {spec: {presetRef: planned, platformConfigRef: other, plugins: [*storage, {<<: *bucket, registration: planned-bucket}]}}
    warnings:
      - 'spec.presetRef: InvalidReference: the claim names objects that do not exist: CamundaClusterPreset "planned"'
      - 'spec.platformConfigRef: InvalidReference: the claim names objects that do not exist: CamundaPlatformConfig "other"'
      - 'spec.plugins[1].registration: InvalidReference: the claim names objects that do not exist: PluginRegistration "planned-bucket"'
  - name: InvalidReference for a default of the Environment
    create: {metadata: {namespace: archive}, spec: {plugins: null}}
    warnings: ['InvalidReference: the claim names objects that do not exist: CamundaPlatformConfig "planned-platform"']
  - name: a release below the floor
    create: {spec: {releaseRef: camunda-8-8-0}}
    warnings: ["CannotRun: invalid effective spec: ", is below the supported floor 8.9.0]
  - name: settings that merge into a cluster that cannot run
    create: {spec: {cluster: {zeebe: {replicationFactor: 3}}}}
    warnings: [zeebe.replicationFactor 3 exceeds zeebe.replicas 1]

  - name: an unlisted preset
    create: {spec: {presetRef: large}}
    refused: *large
  - name: a misspelt preset, which does not exist either
    create: {spec: {presetRef: smal}}
    refused: {field: spec.presetRef, message: 'did you mean "small"?'}
  - name: an unlisted release
    create: {spec: {releaseRef: beta}}
    refused: *beta
  - name: an empty list allows none
    create: {metadata: {namespace: archive}, spec: {releaseRef: camunda-8-9-0, plugins: null}}
    refused: {field: spec.releaseRef, message: 'of Environment "keeping"; allowed: none'}
  - name: an unlisted registration
    create: {spec: {plugins: [*storage, {<<: *bucket, registration: existing-object-storage}]}}
    refused:
      field: spec.plugins[1].registration
      message: 'NotAllowed: registration "existing-object-storage" is not allowed in section "backup-storage"; allowed: bucket, planned-bucket'
  - name: an unlisted section allows none
    create: {metadata: {namespace: archive}}
    refused: {field: "spec.plugins[0].registration", message: 'is not allowed in section "secondary-storage"; allowed: none'}
  - name: nothing selected in a required section
    create: {spec: {plugins: [*bucket]}}
    refused: &required
      field: spec.plugins
      message: 'NotAllowed: section "secondary-storage" is required, and the claim selects nothing in it; select one of: existing-secondary-storage'
  - name: an allowed option of a section for management claims
    create: {spec: {plugins: [*storage, {section: management-database, registration: existing-database-configs}]}}
    refused: {field: "spec.plugins[1].section", message: 'NotAllowed: section "management-database" does not apply to a CamundaClusterClaim'}
  - name: Orphan with options that support it
    create: {spec: {deletionPolicy: Orphan}}
  - name: Orphan with an option that does not, at first or later
    steps:
      - {create: {spec: {deletionPolicy: Orphan, plugins: [*storage, *bucket]}}, refused: *noOrphan}
      - create: {spec: {plugins: [*storage, *bucket]}}
      - {update: {spec: {deletionPolicy: Orphan}}, refused: *noOrphan}
  - name: Orphan as the default of the Environment
    steps:
      - {create: {metadata: {namespace: archive}, spec: {plugins: [*bucket]}}, refused: *noOrphan}
      - create: {metadata: {namespace: archive}, spec: {plugins: [*bucket], deletionPolicy: Delete}}
  - name: three faults in one answer
    create: &threeFaults {spec: {presetRef: large, releaseRef: beta, plugins: [*bucket]}}
    refused: [*large, *beta, *required]
  - name: a dry run gets the real verdict
    create: {spec: {presetRef: large}}
    dryRun: true
    refused: *large

  - name: under Warn the three are warnings
    create: {<<: *threeFaults, metadata: {namespace: lenient}}
    warnings:
      - 'spec.presetRef: NotAllowed: CamundaClusterPreset "large"'
      - 'spec.releaseRef: NotAllowed: CamundaRelease "beta"'
      - 'spec.plugins: NotAllowed: section "secondary-storage" is required'
  - name: under Warn the rules of the CRD still refuse
    steps:
      - create: {metadata: {namespace: lenient}}
      - {update: {spec: {plugins: []}}, refused: {field: spec.plugins, message: fixed after creation}}
  - name: a label that names no mode leaves Deny in force
    create: {metadata: {namespace: misspelt}, spec: {presetRef: large}}
    refused: *large
