apiVersion: core.camunda.io/v1
kind: CamundaClusterPreset
metadata: {name: small}
spec:
  cluster:
    zeebe: {replicas: 1}
---
apiVersion: core.camunda.io/v1
kind: CamundaClusterPreset
metadata: {name: huge}
spec:
  cluster:
    zeebe: {replicas: 9}
---
apiVersion: core.camunda.io/v1
kind: CamundaRelease
metadata: {name: stable}
spec: {version: 8.9.0}
---
apiVersion: core.camunda.io/v1
kind: CamundaPlatformConfig
metadata: {name: platform}
spec: {}
---
apiVersion: fleet.camunda.io/v1alpha1
kind: Environment
metadata: {name: production}
spec:
  platformConfigRef: platform
  presets: {camundaCluster: [small]}
  releases: {allowed: [stable], default: stable}
  sections:
    secondary-storage: {allowed: [existing-secondary-storage]}
  parameters:
    existing-secondary-storage:
      name: {claimEditable: true}
