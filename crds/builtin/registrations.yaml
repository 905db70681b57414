- metadata:
    name: elasticsearch
  spec:
    sections: [secondary-storage]
    label: New Elasticsearch cluster
    description: Runs an Elasticsearch cluster for the claim, through ECK.
    mode: Default
    parameters:
      type: object
      required: [preset, releaseRef]
      properties:
        preset:
          type: string
          minLength: 1
          description: The ElasticsearchClusterPreset.
        releaseRef: &releaseRef
          type: string
          description: The CamundaRelease. The claim sets it.
        overrides:
          type: object
          description: Fields that replace those of the preset.
          properties:
            replicas: &count
              type: integer
              format: int32
              minimum: 1
              maximum: 2147483647
            resources: &open
              type: object
              x-kubernetes-preserve-unknown-fields: true
            storageSize: &size
              type: string
              pattern: ^([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
            scheduling: *open
            podLabels: &labels
              type: object
              additionalProperties:
                type: string
    claimEditable: [overrides]
    inputs: &storageInputs
      - &storageClassName
        name: storageClassName
        from: volume-encryption/storageClassName
      - name: objectStorageConfig
        from: backup-storage/objectStorageConfig
      - name: serviceAccountAnnotations
        from: cloud-identity/serviceAccountAnnotations
    outputs: &storageOutputs
      - key: secondaryStorageConfig
        description: The name of the storage's SecondaryStorageConfig.

- metadata:
    name: database-server
  spec:
    sections: [secondary-storage]
    label: New PostgreSQL server
    description: Runs a PostgreSQL server for the claim, through CloudNativePG.
    mode: Optional
    parameters:
      type: object
      required: [preset, releaseRef]
      properties:
        preset: &serverPreset
          type: string
          minLength: 1
          description: The DatabaseServerPreset.
        releaseRef: *releaseRef
        overrides:
          type: object
          description: Fields that replace those of the preset.
          properties:
            instances: *count
            resources: *open
            storageSize: *size
            scheduling: *open
            podLabels: *labels
    claimEditable: [overrides]
    inputs: *storageInputs
    outputs: *storageOutputs

- metadata:
    name: existing-secondary-storage
  spec:
    sections: [secondary-storage]
    label: Existing secondary storage
    description: Uses an Elasticsearch cluster or a database that already runs.
    mode: Optional
    parameters:
      type: object
      required: [name]
      properties:
        name:
          type: string
          minLength: 1
          description: A SecondaryStorageConfig in the namespace of the claim.
    outputs: *storageOutputs

- metadata:
    name: existing-object-storage
  spec:
    sections: [backup-storage]
    label: Existing bucket
    description: Uses a bucket that already exists.
    mode: Optional
    parameters:
      type: object
      required: [name]
      properties:
        name:
          type: string
          minLength: 1
          description: An ObjectStorageConfig in the namespace of the claim.
    outputs:
      - key: objectStorageConfig
        description: The name of the bucket's ObjectStorageConfig.

- metadata:
    name: management-database-server
  spec:
    sections: [management-database]
    label: New PostgreSQL server
    description: Runs one PostgreSQL server with a database for each component, through CloudNativePG.
    mode: Default
    parameters:
      type: object
      required: [preset]
      properties:
        preset: *serverPreset
        version:
          type: string
          pattern: ^[0-9]+$
          default: "17"
          description: The PostgreSQL major version.
        databases:
          type: array
          description: The components that get a database.
          items:
            type: string
            enum: [keycloak, identity, webModeler]
    inputs:
      - *storageClassName
    outputs: &databaseOutputs
      - key: keycloakDatabaseConfig
        description: The name of Keycloak's DatabaseConfig.
      - key: identityDatabaseConfig
        description: The name of Management Identity's DatabaseConfig.
      - key: webModelerDatabaseConfig
        description: The name of Web Modeler's DatabaseConfig.

- metadata:
    name: existing-database-configs
  spec:
    sections: [management-database]
    label: Existing databases
    description: Uses databases that already exist.
    mode: Optional
    parameters:
      type: object
      properties:
        keycloak: &databaseConfig
          type: string
          minLength: 1
          description: A DatabaseConfig in the namespace of the claim.
        identity: *databaseConfig
        webModeler: *databaseConfig
    outputs: *databaseOutputs
