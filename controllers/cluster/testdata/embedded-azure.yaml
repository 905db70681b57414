apiVersion: core.camunda.io/v1
kind: CamundaCluster
metadata: {name: orders, namespace: shop}
spec:
  platformConfigRef: platform
  presetRef: small
  version: 8.9.0
  storageRef: search
  backupStorageRef: backups
  serviceAccount: {name: existing, create: false}
---
apiVersion: core.camunda.io/v1
kind: CamundaClusterPreset
metadata: {name: small}
spec:
  cluster:
    gateway: {mode: Embedded}
---
apiVersion: core.camunda.io/v1
kind: CamundaPlatformConfig
metadata: {name: platform}
spec:
  licenseSecretRef: {name: license, namespace: shop, key: key}
  auth: {method: basic}
---
apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata: {name: search, namespace: shop}
spec:
  type: elasticsearch
  elasticsearch:
    endpoint: https://search-es-http.shop.svc:9200
    credentialsSecretRef: {name: search-user, usernameKey: username, passwordKey: password}
    caSecretRef: {name: search-ca, key: ca.crt}
    nodeCount: 3
    snapshotRepository: shop.search
---
apiVersion: core.camunda.io/v1
kind: ObjectStorageConfig
metadata: {name: backups, namespace: shop}
spec:
  type: AzureBlob
  azureBlob:
    accountName: shop
    container: backups
    auth: {type: workloadIdentity, workloadIdentity: {clientId: "00000000-0000-0000-0000-000000000000"}}
