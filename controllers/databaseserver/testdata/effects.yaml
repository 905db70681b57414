apiVersion: core.camunda.io/v1
kind: DatabaseServer
metadata: {name: postgres, namespace: shop}
spec: {presetRef: small, releaseRef: stable, databaseServerConfig: postgres}
---
apiVersion: core.camunda.io/v1
kind: DatabaseServerPreset
metadata: {name: small}
spec:
  server: {platformConfigRef: platform, storageSize: 10Gi}
---
apiVersion: core.camunda.io/v1
kind: CamundaRelease
metadata: {name: stable}
spec: {version: 8.9.0, databaseServer: {version: "17"}}
---
apiVersion: core.camunda.io/v1
kind: CamundaPlatformConfig
metadata: {name: platform}
spec: {}
