# The parameters of the six built-in registrations.
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRequest
  metadata: {name: orders-storage, namespace: shop}
  spec:
    section: secondary-storage
    claimRef: {kind: CamundaClusterClaim, name: orders}
    deletionPolicy: Delete
    target: {kind: CamundaCluster, name: orders}
cases:
  - name: elasticsearch
    steps:
      - create: {spec: {registration: elasticsearch, parameters: {overrides: {instances: 3}}}}
        refused:
          - &noPreset {field: spec.parameters.preset, message: a value is required}
          - &noRelease {field: spec.parameters.releaseRef, message: a value is required}
          - {field: spec.parameters.overrides.instances, message: the schema has no such name}
      - create: {spec: {registration: elasticsearch, parameters: {preset: small, releaseRef: next, overrides: {replicas: 3}}}}
        warnings: []
  - name: database-server
    steps:
      - create: {spec: {registration: database-server, parameters: {overrides: {instances: 0}}}}
        refused: [*noPreset, *noRelease, {field: spec.parameters.overrides.instances, message: greater than or equal to 1}]
      - create:
          spec:
            registration: database-server
            parameters:
              preset: small
              releaseRef: next
              overrides: {instances: 3, storageSize: 1.5Ti, podLabels: {team: shop}, resources: {limits: {cpu: 2}}, scheduling: {tolerations: []}}
        warnings: []
  - name: existing-secondary-storage
    steps:
      - create: {spec: {registration: existing-secondary-storage, parameters: {name: ""}}}
        refused: {field: spec.parameters.name, message: at least 1 chars}
      - {create: {spec: {registration: existing-secondary-storage, parameters: {name: shared}}}, warnings: []}
  - name: existing-object-storage
    steps:
      - create: {spec: {section: backup-storage, registration: existing-object-storage}}
        refused: {field: spec.parameters.name, message: a value is required}
      - {create: {spec: {section: backup-storage, registration: existing-object-storage, parameters: {name: shared}}}, warnings: []}
  - name: management-database-server
    steps:
      - create: {spec: {section: management-database, registration: management-database-server, parameters: {version: 17, databases: [console]}}}
        refused:
          - *noPreset
          - {field: spec.parameters.version, message: "must be of type string, not integer"}
          - {field: "spec.parameters.databases[0]", message: must be one of}
      - create:
          spec:
            section: management-database
            registration: management-database-server
            parameters: {preset: small, version: "16", databases: [keycloak, identity, webModeler]}
        warnings: []
  - name: existing-database-configs
    steps:
      - create: {spec: {section: management-database, registration: existing-database-configs, parameters: {keycloak: ""}}}
        refused: {field: spec.parameters.keycloak, message: at least 1 chars}
      - create: {spec: {section: management-database, registration: existing-database-configs, parameters: {keycloak: a, identity: b, webModeler: c}}}
        warnings: []
