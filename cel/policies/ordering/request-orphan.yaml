apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-request-orphan
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [plugins.camunda.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [pluginrequests]
  validations:
    - expression: >-
        oldObject.spec.deletionPolicy != 'Orphan' || dyn(request.options).?propagationPolicy.orValue('') != 'Foreground'
      reason: Forbidden
      message: >-
        a foreground delete would take what the deletion policy Orphan keeps, before the plugin has let go of it.
        Delete the request with --cascade=background
