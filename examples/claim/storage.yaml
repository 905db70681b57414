# The Elasticsearch cluster and the bucket that the claim selects. Both exist already.
apiVersion: v1
kind: Secret
metadata:
  name: elasticsearch-credentials
  namespace: my-cluster-ns
stringData:
  username: camunda
  password: replace-me
---
apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata:
  name: my-storage-config
  namespace: my-cluster-ns
spec:
  type: elasticsearch
  elasticsearch:
    endpoint: https://elasticsearch.my-cluster-ns.svc:9200
    snapshotRepository: camunda
    credentialsSecretRef:
      name: elasticsearch-credentials
---
apiVersion: core.camunda.io/v1
kind: ObjectStorageConfig
metadata:
  name: my-backup-bucket
  namespace: my-cluster-ns
spec:
  type: S3
  s3:
    bucketName: my-backups
    region: eu-west-1
