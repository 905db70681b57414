# One object of each kind that has a reconciler. None refers to another, so none wakes another.
apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata: {name: $NAME}
spec: {presetRef: absent}
---
apiVersion: fleet.camunda.io/v1alpha1
kind: Environment
metadata: {name: $NAME}
spec: {}
---
apiVersion: plugins.camunda.io/v1alpha1
kind: PluginRegistration
metadata: {name: $NAME}
spec:
  label: Example
  mode: Optional
  sections: [absent]
  deletionPolicies: [Delete]
  serviceAccount: {name: plugin, namespace: $NAME}
---
apiVersion: plugins.camunda.io/v1alpha1
kind: PluginRequest
metadata: {name: $NAME}
spec:
  claimRef: {kind: CamundaClusterClaim, name: absent}
  target: {kind: CamundaCluster, name: absent}
  section: backup-storage
  registration: existing-object-storage
  deletionPolicy: Orphan
  parameters: {name: absent}
---
apiVersion: celld.eric.dev/v1alpha1
kind: CelldStorageReservation
metadata: {name: $NAME}
spec: {bucket: $NAME, fleetNamespace: $NAME, fleetName: main, fleetUID: uid, specHash: hash}
---
apiVersion: core.camunda.io/v1
kind: CamundaCluster
metadata: {name: $NAME}
spec: {presetRef: absent, releaseRef: absent, platformConfigRef: absent, storageRef: absent}
---
apiVersion: core.camunda.io/v1
kind: ElasticsearchCluster
metadata: {name: $NAME}
spec: {presetRef: absent, releaseRef: absent, secondaryStorageConfig: unwritten}
---
apiVersion: core.camunda.io/v1
kind: DatabaseServer
metadata: {name: $NAME}
spec: {presetRef: absent, releaseRef: absent, databaseServerConfig: unwritten}
---
apiVersion: core.camunda.io/v1
kind: Database
metadata: {name: $NAME}
spec: {serverRef: absent, databaseName: orders}
---
apiVersion: core.camunda.io/v1
kind: DatabaseServerConfig
metadata: {name: $NAME}
spec: {engine: postgres, host: localhost, port: 5432, adminCredentialsSecretRef: {name: absent}}
---
apiVersion: core.camunda.io/v1
kind: DatabaseConfig
metadata: {name: $NAME}
spec: {serverRef: absent, databaseName: orders, credentialsSecretRef: {name: absent}}
---
apiVersion: core.camunda.io/v1
kind: SecondaryStorageConfig
metadata: {name: $NAME}
spec: {type: rdbms, rdbms: {databaseConfigRef: absent}}
---
apiVersion: core.camunda.io/v1
kind: ObjectStorageConfig
metadata: {name: $NAME}
spec: {type: S3, s3: {bucketName: backups, region: eu-west-1}}
---
apiVersion: core.camunda.io/v1
kind: ManagementAuthConfig
metadata: {name: $NAME}
spec:
  baseUrl: https://login.example.com
  issuerUrl: https://login.example.com
  authUrl: https://login.example.com
  tokenUrl: https://login.example.com
  jwksUrl: https://login.example.com
  clientId: camunda
  audience: camunda
  clientSecretRef: {name: absent, namespace: $NAME, key: secret}
---
apiVersion: core.camunda.io/v1
kind: CamundaPlatformConfig
metadata: {name: $NAME}
spec: {auth: {method: basic}}
