apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    fleet.camunda.io/environment: staging
---
apiVersion: core.camunda.io/v1
kind: CamundaPlatformConfig
metadata:
  name: staging
spec:
  auth:
    method: basic
---
apiVersion: core.camunda.io/v1
kind: CamundaClusterPreset
metadata:
  name: medium
spec:
  cluster:
    zeebe:
      storageSize: 32Gi
---
apiVersion: core.camunda.io/v1
kind: CamundaRelease
metadata:
  name: stable
spec:
  version: 8.9.0
---
apiVersion: fleet.camunda.io/v1alpha1
kind: Environment
metadata:
  name: staging
spec:
  platformConfigRef: staging
  presets:
    camundaCluster: [medium]
  releases:
    allowed: [stable]
    default: stable
  sections:
    secondary-storage:
      required: true
      default: existing-secondary-storage
      allowed: [existing-secondary-storage]
  parameters:
    existing-secondary-storage:
      name:
        value: search
