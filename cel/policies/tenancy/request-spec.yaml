apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-request-spec
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [plugins.camunda.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [pluginrequests]
  validations:
    - expression: >-
        oldObject != null && object.spec == oldObject.spec ||
        authorizer.group('fleet.camunda.io').resource('environments').check('manage').allowed()
      reason: Forbidden
      message: writing the spec of a PluginRequest needs the verb manage on environments. Select the option in a claim instead
