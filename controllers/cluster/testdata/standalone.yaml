apiVersion: core.camunda.io/v1
kind: CamundaCluster
metadata: {name: orders, namespace: shop}
spec:
  platformConfigRef: platform
  presetRef: large
  releaseRef: stable
  storageRef: database
  backupStorageRef: backups
  externalUrl: https://orders.example.com/
  podLabels: {team: shop, camunda.io/component: ignored}
  extraEnv: [{name: JAVA_TOOL_OPTIONS, value: -Xmx1g}]
  connectors:
    serviceAccount: {annotations: {example.com/role: connectors}}
---
apiVersion: core.camunda.io/v1
kind: CamundaClusterPreset
metadata: {name: large}
spec:
  cluster:
    auth:
      admin:
        users: [ada]
        clients: [deployer]
        mappingRules: [{id: admins, claimName: groups, claimValue: $(CAMUNDA_LICENSE_KEY)}]
    scheduling: {tolerations: [{key: camunda, operator: Exists}]}
    zeebe:
      replicas: 3
      partitions: 3
      replicationFactor: 3
      storageClassName: fast
      storageSize: 32Gi
      persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}
      resources: {requests: {cpu: "2"}}
    gateway: {replicas: 2}
    operate: {mode: Standalone, scheduling: {}}
    tasklist: {mode: Standalone}
    admin: {mode: Standalone}
    connectors: {enabled: true}
---
apiVersion: core.camunda.io/v1
kind: CamundaRelease
metadata: {name: stable}
spec:
  version: 8.9.5
  connectors: {version: 8.9.2}
  zeebe: {extraEnvFrom: [{secretRef: {name: tuning}}]}
---
apiVersion: core.camunda.io/v1
kind: CamundaPlatformConfig
metadata: {name: platform}
spec:
  licenseSecretRef: {name: license, namespace: platform, key: key}
  images: {camunda: registry.example.com/camunda}
  auth:
    method: oidc
    oidc:
      issuerUrl: https://login.example.com
      clientId: camunda
      clientIdClaim: azp
      clientSecretRef: {name: oidc, namespace: platform, key: secret}
---
apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata: {name: database, namespace: shop}
spec:
  type: rdbms
  rdbms: {databaseConfigRef: camunda}
---
apiVersion: core.camunda.io/v1
kind: DatabaseConfig
metadata: {name: camunda, namespace: shop}
spec:
  serverRef: postgres
  databaseName: camunda?ssl=false
  credentialsSecretRef: {name: database-user, usernameKey: user, passwordKey: pass}
---
apiVersion: core.camunda.io/v1
kind: DatabaseServerConfig
metadata: {name: postgres, namespace: shop}
spec:
  engine: postgres
  host: postgres-rw.shop.svc
  port: 5432
  adminCredentialsSecretRef: {name: superuser, usernameKey: username, passwordKey: password}
---
apiVersion: core.camunda.io/v1
kind: ObjectStorageConfig
metadata: {name: backups, namespace: shop}
spec:
  type: S3
  s3:
    bucketName: backups
    basePath: camunda
    region: eu-west-1
    auth: {type: workloadIdentity, workloadIdentity: {roleArn: "arn:aws:iam::123456789012:role/backups"}}
