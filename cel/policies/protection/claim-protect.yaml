apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-claim-protect
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [fleet.camunda.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [camundaclusterclaims]
  validations:
    - expression: "!oldObject.metadata.?annotations[?'fleetgate.io/protect'].hasValue()"
      reason: Forbidden
      message: the claim is protected from deletion. Remove its annotation fleetgate.io/protect first
