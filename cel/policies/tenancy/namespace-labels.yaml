apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-namespace-labels
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      # Labels can be changed through both subresources too.
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [namespaces, namespaces/status, namespaces/finalize]
  matchConditions:
    - name: policy-label-changes
      expression: >-
        ['fleet.camunda.io/environment', 'fleetgate.io/enforcement'].exists(label,
        object.metadata.?labels[?label].orValue('') != (oldObject == null ? '' : oldObject.metadata.?labels[?label].orValue('')))
  validations:
    - expression: authorizer.group('fleet.camunda.io').resource('environments').check('manage').allowed()
      reason: Forbidden
      message: >-
        the labels fleet.camunda.io/environment and fleetgate.io/enforcement choose the policy of a namespace,
        so setting, changing or removing one needs the verb manage on environments
