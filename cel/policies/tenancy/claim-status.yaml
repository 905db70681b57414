apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-claim-status
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [fleet.camunda.io]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [camundaclusterclaims/status]
  validations:
    - expression: authorizer.group('fleet.camunda.io').resource('environments').check('manage').allowed()
      reason: Forbidden
      message: the status of a claim holds its recorded policy, so writing it needs the verb manage on environments
