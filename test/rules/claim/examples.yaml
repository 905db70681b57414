# The claims of the Camunda operator's documentation, as written there.
anchors:
  - &registration {apiVersion: plugins.camunda.io/v1alpha1, kind: PluginRegistration}
  - &option {label: Option, mode: Optional, serviceAccount: {namespace: plugins, name: plugin}, deletionPolicies: [Delete]}
given:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: my-cluster-ns
      labels:
        fleet.camunda.io/environment: production
  - {apiVersion: core.camunda.io/v1, kind: CamundaClusterPreset, metadata: {name: small}, spec: {cluster: {}}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaRelease, metadata: {name: camunda-8-9-0}, spec: {version: 8.9.0}}
  - {apiVersion: core.camunda.io/v1, kind: CamundaPlatformConfig, metadata: {name: my-platform-config}, spec: {}}
  - {<<: *registration, metadata: {name: aws-pod-identity}, spec: {<<: *option, sections: [cloud-identity], deletionPolicies: [Delete, Orphan]}}
  - apiVersion: fleet.camunda.io/v1alpha1
    kind: Environment
    metadata: {name: production}
    spec:
      platformConfigRef: my-platform-config
      presets: {camundaCluster: [small]}
      releases: {allowed: [camunda-8-9-0], default: camunda-8-9-0}
      sections:
        secondary-storage: {allowed: [existing-secondary-storage]}
        backup-storage: {allowed: [existing-object-storage]}
        cloud-identity: {allowed: [aws-pod-identity]}
      parameters:
        existing-secondary-storage: {name: {claimEditable: true}}
        existing-object-storage: {name: {claimEditable: true}}
base:
  apiVersion: fleet.camunda.io/v1alpha1
  kind: CamundaClusterClaim
  metadata:
    name: my-cluster
    namespace: my-cluster-ns
cases:
  - name: the smallest claim
    create:
      spec:
        presetRef: small
        platformConfigRef: my-platform-config
        plugins:
          - section: secondary-storage
            registration: existing-secondary-storage
            parameters:
              name: my-storage-config
    warnings: []
  - name: the production-shaped claim
    create:
      spec:
        presetRef: small
        releaseRef: camunda-8-9-0
        deletionPolicy: Orphan
        plugins:
          - section: secondary-storage
            registration: existing-secondary-storage
            parameters:
              name: my-storage-config
          - section: backup-storage
            registration: existing-object-storage
            parameters:
              name: my-backup-bucket
          - section: cloud-identity
            registration: aws-pod-identity
        cluster:
          zeebe:
            partitions: 3
            replicas: 3
    warnings: []
