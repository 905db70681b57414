# The value that this plugin gives its parameter breaks its own schema.
apiVersion: plugins.camunda.io/v1alpha1
kind: PluginRegistration
metadata:
  name: new-bucket
spec:
  sections: [backup-storage]
  label: New bucket
  mode: Optional
  serviceAccount: {namespace: plugins, name: buckets}
  deletionPolicies: [Delete]
  parameters:
    type: object
    properties:
      retentionDays: {type: integer, minimum: 1}
  parameterValues:
    retentionDays: 0
