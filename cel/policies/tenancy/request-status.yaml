apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-request-status
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [plugins.camunda.io]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [pluginrequests/status]
  validations:
    - expression: authorizer.group('plugins.camunda.io').resource('pluginregistrations').name(oldObject.spec.registration).check('serve').allowed()
      reason: Forbidden
      message: the requester does not have the verb serve on the PluginRegistration, so it cannot write the status of its request
      messageExpression: >-
        'the requester ' + request.userInfo.username + ' does not have the verb serve on the PluginRegistration ' +
        oldObject.spec.registration + ', so it cannot write the status of its request'
