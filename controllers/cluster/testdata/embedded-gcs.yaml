apiVersion: core.camunda.io/v1
kind: CamundaCluster
metadata: {name: orders, namespace: shop}
spec:
  platformConfigRef: platform
  presetRef: small
  version: 8.9.0
  storageRef: search
  backupStorageRef: backups
  extraEnv: [{name: A, value: top}, {name: B, value: top}, {name: C, value: top}]
  operate: {extraEnv: [{name: B, value: embedded}, {name: C, value: embedded}]}
  zeebe: {extraEnv: [{name: C, value: own}]}
  connectors: {enabled: true, version: 8.9.2}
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
  type: GCS
  gcs:
    bucketName: backups
    auth: {type: credentials, credentials: {secretRef: {name: google, key: key.json}}}
