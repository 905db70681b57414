apiVersion: core.camunda.io/v1
kind: CamundaCluster
metadata: {name: orders, namespace: shop}
spec:
  platformConfigRef: platform
  version: 8.9.0
  storageRef: search
---
apiVersion: core.camunda.io/v1
kind: CamundaPlatformConfig
metadata: {name: platform}
spec:
  auth: {method: basic}
---
apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata: {name: search, namespace: shop}
spec:
  type: elasticsearch
  elasticsearch:
    endpoint: http://search:9200
    credentialsSecretRef: {name: search-user, usernameKey: username, passwordKey: password}
