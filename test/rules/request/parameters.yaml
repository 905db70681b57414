# A request against the schema of its registration.
given:
  - apiVersion: plugins.camunda.io/v1alpha1
    kind: PluginRegistration
    metadata: {name: bucket}
    spec:
      sections: [backup-storage]
      label: Bucket
      mode: Optional
      serviceAccount: {namespace: plugins, name: bucket}
      deletionPolicies: [Delete]
      parameters:
        type: object
        required: [region]
        x-kubernetes-validations:
          - {rule: "!has(self.lockDays) || self.lockDays <= self.retentionDays", message: a lock cannot outlast the retention}
        properties:
          region: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: a bucket cannot move}]}
          retentionDays: {type: integer, minimum: 1, default: 30}
          lockDays: {type: integer}
          quotaBytes: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 1, message: the quota must be odd}]}
          mirrors: {type: array, maxItems: 2, items: {type: string}}
          tags: {type: object, x-kubernetes-preserve-unknown-fields: true}
base:
  apiVersion: plugins.camunda.io/v1alpha1
  kind: PluginRequest
  metadata: {name: orders-backup-storage, namespace: shop}
  spec:
    section: backup-storage
    registration: bucket
    claimRef: {kind: CamundaClusterClaim, name: orders}
    deletionPolicy: Delete
    target: {kind: CamundaCluster, name: orders}
    parameters: {region: eu-west-1}
cases:
  - name: parameters are stored as they are, without the schema's defaults
    create: {spec: {parameters: {quotaBytes: 9007199254740993}}}
    stored: {spec: {parameters: {quotaBytes: 9007199254740993, retentionDays: null}}}
    warnings: []
  - name: a section and a registration that do not exist
    create: {spec: {section: monitoring, registration: dashboards}}
    warnings:
      - 'spec.section: InvalidReference: PluginSection "monitoring" does not exist'
      - 'spec.registration: InvalidReference: PluginRegistration "dashboards" does not exist'
  - name: no parameters, where one is required
    create: {spec: {parameters: null}}
    refused: {field: spec.parameters.region, message: a value is required}
  - name: parameters that are no object
    create: {spec: {parameters: [eu-west-1]}}
    refused: {field: spec.parameters, message: "InvalidParameters: spec.parameters is not a JSON object"}
  - name: an unknown name and a value out of bounds
    create: {spec: {parameters: {lockDay: 1, retentionDays: 0}}}
    refused:
      - {field: spec.parameters.lockDay, message: 'the schema has no such name; did you mean "lockDays"?'}
      - {field: spec.parameters.retentionDays, message: greater than or equal to 1}
  - name: an immutable parameter
    steps:
      - {update: {spec: {parameters: {region: us-east-1}}}, refused: {field: spec.parameters.region, message: a bucket cannot move}}
      - update: {spec: {parameters: {retentionDays: 7}}}
  - name: under a stricter schema a request stays writable, and gets no new wrong value
    steps:
      - create: {spec: {parameters: {mirrors: [a]}}}
      - object: {apiVersion: plugins.camunda.io/v1alpha1, kind: PluginRegistration, metadata: {name: bucket}}
        update: {spec: {parameters: {properties: {mirrors: {x-kubernetes-validations: [{rule: size(self) == 0, message: mirrors are discontinued}]}}}}}
      - update: {spec: {parameters: {mirrors: [b]}}}
        refused: {field: spec.parameters.mirrors, message: mirrors are discontinued}
      - update: {spec: {deletionPolicy: Orphan, parameters: {retentionDays: 7}}}
