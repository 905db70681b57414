# Policy changes under a stored claim. The administrator is warned, and the claim
# is refused only what an update of its own makes worse.
anchors:
  - &storage {section: secondary-storage, registration: existing-secondary-storage}
  - &bucket {section: backup-storage, registration: bucket, parameters: {retentionDays: 7}}
  - &longer {spec: {plugins: [*storage, {<<: *bucket, parameters: {retentionDays: 8}}]}}
  - &record
    status:
      status:
        environment: production
        resolvedPolicy:
          deletionPolicy: Delete
          sections: &sections
            secondary-storage: {allowed: [existing-secondary-storage]}
            backup-storage: {allowed: [bucket]}
          parameters: &parameters
            existing-secondary-storage: {name: {value: shared}}
            bucket: {retentionDays: {claimEditable: true}}
given:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {fleet.camunda.io/environment: production}}}
  - &preset {apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: small}, spec: {cluster: {}}}
  - &release {apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: camunda-8-9-0}, spec: {version: 8.9.0}}
  - &platform {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: my-platform-config}, spec: {}}
  - &registration
    apiVersion: plugins.camunda.io/v1alpha1
    kind: PluginRegistration
    metadata: {name: bucket}
    spec:
      sections: [backup-storage]
      label: Bucket
      mode: Optional
      serviceAccount: {namespace: plugins, name: bucket}
      deletionPolicies: [Delete]
      parameters: {type: object, properties: {retentionDays: {type: integer}}}
  - &environment
    apiVersion: fleet.camunda.io/v1alpha1
    kind: Environment
    metadata: {name: production}
    spec:
      platformConfigRef: my-platform-config
      presets: {camundaCluster: [small]}
      releases: {allowed: [camunda-8-9-0], default: camunda-8-9-0}
      sections: *sections
      parameters: *parameters
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata: {name: orders, namespace: shop}
  spec:
    presetRef: small
    plugins: [*storage, *bucket]
cases:
  - name: changes that harm no claim get no warning
    steps:
      - {object: *environment, update: {spec: {displayName: Production}}, warnings: []}
      - {object: *registration, update: {spec: {deletionPolicies: [Delete, Orphan]}}, warnings: []}
  - name: the preset is no longer listed, whatever the claim recorded
    steps:
      - *record
      - object: *environment
        update: {spec: {presets: {camundaCluster: [medium]}}}
        warnings:
          - "InUse: these claims (1) would fail their check: shop/orders"
          - 'claim shop/orders: CamundaClusterPreset "small" is not in spec.presets.camundaCluster'
      - {update: *longer, warnings: ['spec.presetRef: NotAllowed: CamundaClusterPreset "small"']}
      - {update: {spec: {presetRef: large}}, refused: {field: spec.presetRef, message: CamundaClusterPreset "large"}}
      - {update: {spec: {releaseRef: beta}}, refused: {field: spec.releaseRef, message: CamundaRelease "beta"}}
      - {update: {spec: {suspend: true}, metadata: {labels: {team: shop}}}, warnings: []}
      - {update: {spec: {suspend: false, presetRef: large}}, refused: {field: spec.presetRef, message: CamundaClusterPreset "large"}}
      - update: {spec: {presetRef: medium}}
  - name: a parameter is no longer editable, before the claim has recorded its policy
    steps:
      - object: *environment
        update: &fixRetention {spec: {parameters: {bucket: {retentionDays: {value: 30, claimEditable: false}}}}}
        warnings: ["would fail their check: shop/orders"]
      - {update: *longer, refused: &notEditable {field: "spec.plugins[1].parameters.retentionDays", message: is not claim-editable}}
      - {update: {spec: {plugins: [*bucket, *storage]}}, warnings: [is not claim-editable]}
      - {update: {spec: {plugins: [{<<: *bucket, parameters: {}}, *storage]}}, warnings: []}
  - name: a recorded policy judges the claim until an administrator clears it
    steps:
      - *record
      - object: *environment
        update: *fixRetention
        warnings: ["InUse: these claims (1) keep running, but could not be created again: shop/orders"]
      - {update: *longer, warnings: []}
      - status: {status: {resolvedPolicy: null}}
      - {update: {spec: {plugins: [*storage, *bucket]}}, refused: *notEditable}
  - name: a stricter schema blocks nothing that is already there
    steps:
      - *record
      - object: *registration
        update: {spec: {parameters: {properties: {retentionDays: {minimum: 14}}}}}
        warnings: ["could not be created again: shop/orders", 'claim shop/orders: parameter "retentionDays" of registration "bucket"']
      - update: {spec: {cluster: {indexReplicas: 1}}}
      - {update: *longer, refused: {field: "spec.plugins[1].parameters.retentionDays", message: greater than or equal to 14}}
      - update: {spec: {plugins: [*storage, {<<: *bucket, parameters: {retentionDays: 14}}]}}
  - name: a registration in use is deleted
    object: *registration
    delete: {}
    warnings: ["would fail their check: shop/orders", 'do not exist: PluginRegistration "bucket"']
  - name: a preset, a release or a platform config in use is deleted
    steps:
      - {object: *preset, delete: {}, dryRun: true, warnings: ["would fail their check: shop/orders", 'CamundaClusterPreset "small"']}
      - {object: *release, delete: {}, dryRun: true, warnings: ["would fail their check: shop/orders", 'CamundaRelease "camunda-8-9-0"']}
      - {object: *platform, delete: {}, dryRun: true, warnings: ["would fail their check: shop/orders", 'CamundaPlatformConfig "my-platform-config"']}
      - {object: &unused {<<: *preset, metadata: {name: unused}}, create: {}}
      - {object: *unused, delete: {}, warnings: []}
  - name: a change that the claim's cluster cannot follow
    steps:
      - {update: {spec: {cluster: {zeebe: {partitions: 3}}}}, warnings: []}
      - {update: {spec: {cluster: {zeebe: {partitions: 2}}}}, warnings: ["spec: UnsafeChange: zeebe.partitions cannot go from 3 down to 2"]}
  - name: the Environment is deleted, and the claim can still go
    steps:
      - create: {metadata: {finalizers: [fleet.camunda.io/cleanup]}}
      - {object: *environment, delete: {}, warnings: ["would fail their check: shop/orders", no Environment "production" exists]}
      - delete: {}
      - update: {metadata: {finalizers: null}}
      - {create: {}, warnings: [UnknownEnvironment]}
  - name: a claim that is being deleted is not checked
    steps:
      - create: {metadata: {finalizers: [fleet.camunda.io/cleanup]}}
      - delete: {}
      - {update: {spec: {deletionPolicy: Orphan}}, warnings: []}
