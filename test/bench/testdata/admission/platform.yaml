apiVersion: core.camunda.io/v1
kind: CamundaClusterPreset
metadata: {name: small}
spec:
  cluster:
    zeebe: {replicas: 3, partitions: 3, replicationFactor: 3}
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
