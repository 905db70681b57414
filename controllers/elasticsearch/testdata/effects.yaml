apiVersion: core.camunda.io/v1
kind: ElasticsearchCluster
metadata: {name: search, namespace: shop}
spec: {presetRef: small, releaseRef: stable, secondaryStorageConfig: search}
---
apiVersion: core.camunda.io/v1
kind: ElasticsearchClusterPreset
metadata: {name: small}
spec:
  cluster: {replicas: 1, storageSize: 10Gi, serviceAccount: {}}
---
apiVersion: core.camunda.io/v1
kind: CamundaRelease
metadata: {name: stable}
spec: {version: 8.9.0, elasticsearch: {version: 9.2.0}}
