- metadata:
    name: cloud-identity
  spec:
    label: Cloud identity
    description: The identity under which the cluster calls cloud services.
    order: 10
    selection: One
    slot: workloadIdentity
    emptyOptionLabel: No cloud identity
    appliesTo: [CamundaClusterClaim]
    outputs:
      - key: principal
        description: The cloud principal of the cluster.
      - key: serviceAccountAnnotations
        description: The annotations that bind the cluster's ServiceAccount to it, as a JSON object.

- metadata:
    name: encryption-key
  spec:
    label: Encryption key
    description: The key that other options encrypt the cluster's data with.
    order: 20
    selection: One
    emptyOptionLabel: No key
    appliesTo: [CamundaClusterClaim]
    outputs:
      - key: keyRef
        description: The provider's reference to the key.
      - key: format
        description: The format of keyRef.

- metadata:
    name: volume-encryption
  spec:
    label: Volume encryption
    description: How the cluster's volumes are encrypted.
    order: 30
    selection: One
    slot: volumeEncryption
    emptyOptionLabel: Unencrypted volumes
    appliesTo: [CamundaClusterClaim]
    outputs:
      - key: storageClassName
        description: The StorageClass of the encrypted volumes.

- metadata:
    name: backup-storage
  spec:
    label: Backup storage
    description: The bucket that holds the cluster's backups.
    order: 40
    selection: One
    slot: backupStorage
    emptyOptionLabel: No backups
    appliesTo: [CamundaClusterClaim]
    outputs:
      - key: objectStorageConfig
        description: The name of the bucket's ObjectStorageConfig.

- metadata:
    name: secondary-storage
  spec:
    label: Secondary storage
    description: Where the cluster keeps the data that its web applications query.
    order: 50
    selection: One
    slot: secondaryStorage
    appliesTo: [CamundaClusterClaim]
    outputs:
      - key: secondaryStorageConfig
        description: The name of the storage's SecondaryStorageConfig.

- metadata:
    name: access
  spec:
    label: Access
    description: How users and clients reach the cluster from outside.
    order: 60
    selection: One
    slot: externalAccess
    emptyOptionLabel: No access from outside
    appliesTo: [CamundaClusterClaim, CamundaManagementClusterClaim]
    outputs:
      - key: externalUrl
        description: The URL of the cluster's web applications and REST API.
      - key: grpcHost
        description: The host of the gRPC API.
      - key: optimizeUrl
        description: The URL of Optimize.
      - key: managementHost
        description: The host of the management plane.

- metadata:
    name: connectors-permissions
  spec:
    label: Connectors permissions
    description: The identity under which Connectors call cloud services.
    order: 70
    selection: One
    slot: connectorsIdentity
    emptyOptionLabel: No cloud permissions
    appliesTo: [CamundaClusterClaim]
    outputs:
      - key: principal
        description: The cloud principal of Connectors.
      - key: serviceAccountAnnotations
        description: The annotations that bind the ServiceAccount of Connectors to it, as a JSON object.

- metadata:
    name: management-database
  spec:
    label: Databases
    description: The databases of a management plane.
    order: 80
    selection: One
    slot: managementDatabases
    appliesTo: [CamundaManagementClusterClaim]
    outputs:
      - key: keycloakDatabaseConfig
        description: The name of Keycloak's DatabaseConfig.
      - key: identityDatabaseConfig
        description: The name of Management Identity's DatabaseConfig.
      - key: webModelerDatabaseConfig
        description: The name of Web Modeler's DatabaseConfig.
