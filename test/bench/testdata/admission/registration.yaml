apiVersion: plugins.camunda.io/v1alpha1
kind: PluginRegistration
metadata: {name: identity-NUMBER}
spec:
  sections: [cloud-identity]
  label: Cloud role NUMBER
  mode: Optional
  serviceAccount: {namespace: plugins, name: identity}
  deletionPolicies: [Delete, Orphan]
  parameters:
    type: object
    required: [region]
    properties:
      region: {type: string, enum: [eu-central-1, eu-west-1, us-east-1]}
      sessionMinutes: {type: integer, minimum: 15, maximum: 720}
      tags:
        type: object
        maxProperties: 20
        additionalProperties: {type: string, maxLength: 100}
    x-kubernetes-validations:
      - rule: self.region == oldSelf.region
        message: region cannot change
  parameterValues: {region: eu-central-1}
  claimEditable: [sessionMinutes, tags]
  outputs:
    - key: principal
    - key: serviceAccountAnnotations
