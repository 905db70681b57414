# What would keep a registration from being Accepted only warns. The operator's version is 0.3.0.
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRegistration
  metadata: {name: bucket}
  spec:
    sections: [backup-storage]
    label: Bucket
    mode: Optional
    serviceAccount: {namespace: plugins, name: bucket}
    deletionPolicies: [Delete]
cases:
  - name: sections that do not exist
    create: {spec: {sections: [monitoring, backup-storage, alerting]}}
    warnings: ["spec.sections: SectionMissing: These sections do not exist: monitoring, alerting"]
  - name: an input from a section that does not exist
    steps:
      - {create: {spec: {inputs: [{name: key, from: encryption-key/keyId}]}}, warnings: []}
      - {update: {spec: {inputs: [{name: key, from: encrypton-key/keyId}]}}, warnings: ["spec.inputs[0].from: InvalidReference"]}
  - name: a range that holds the operator
    steps:
      - {create: {spec: {operatorVersions: ">=0.3.0 <1.0.0"}}, warnings: []}
      - {update: {spec: {operatorVersions: ">=0.3.0-0 <0.3.1"}}, warnings: []}
  - name: a range that does not
    create: {spec: {operatorVersions: ">0.3.0"}}
    warnings: ['spec.operatorVersions: OperatorVersionUnsupported: Operator version 0.3.0 is outside operatorVersions ">0.3.0"']
  - name: no range at all
    create: {spec: {operatorVersions: newest}}
    warnings: ["OperatorVersionUnsupported: operatorVersions is not valid: "]
  - name: the only Default of its section does not conflict with itself
    steps:
      - {create: {spec: {mode: Default}}, warnings: []}
      - {update: {spec: {label: New bucket}}, warnings: []}
      - {delete: {}, warnings: []}
  - name: a second Default, in each of two sections
    steps:
      - {create: {spec: {sections: [secondary-storage, backup-storage, management-database]}}, warnings: []}
      - update: {spec: {mode: Default}}
        warnings:
          - >-
            spec.mode: DefaultConflict: In section secondary-storage, these registrations also have mode Default: elasticsearch.
            In section management-database, these registrations also have mode Default: management-database-server
