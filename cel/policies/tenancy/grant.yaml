apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-grant
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [plugins.camunda.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [grants]
  matchConditions:
    - name: spec-or-labels
      expression: oldObject == null || object.spec != oldObject.spec || object.metadata.?labels != oldObject.metadata.?labels
  variables:
    - name: registration
      expression: object.metadata.?labels[?'plugins.camunda.io/registration'].orValue('')
    - name: previous
      expression: "oldObject == null ? '' : oldObject.metadata.?labels[?'plugins.camunda.io/registration'].orValue('')"
  validations:
    - expression: variables.registration != ''
      reason: Forbidden
      message: a Grant must carry the label plugins.camunda.io/registration with the name of the PluginRegistration that it belongs to
    - expression: authorizer.group('plugins.camunda.io').resource('pluginregistrations').name(variables.registration).check('serve').allowed()
      reason: Forbidden
      message: the requester does not have the verb serve on the PluginRegistration, so it cannot write a Grant for it
      messageExpression: >-
        'the requester ' + request.userInfo.username + ' does not have the verb serve on the PluginRegistration ' +
        variables.registration + ', so it cannot write a Grant for it'
    - expression: >-
        variables.previous == '' ||
        authorizer.group('plugins.camunda.io').resource('pluginregistrations').name(variables.previous).check('serve').allowed()
      reason: Forbidden
      message: the requester does not have the verb serve on the PluginRegistration, so it cannot change a Grant of it
      messageExpression: >-
        'the requester ' + request.userInfo.username + ' does not have the verb serve on the PluginRegistration ' +
        variables.previous + ', so it cannot change a Grant of it'
