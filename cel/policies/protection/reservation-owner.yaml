apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-reservation-owner
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [celld.eric.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [celldstoragereservations]
  validations:
    # An owner reference that is stored already must not freeze the object.
    - expression: >-
        object.metadata.?ownerReferences.orValue([]).all(owner,
        oldObject != null && owner in oldObject.metadata.?ownerReferences.orValue([]))
      reason: Invalid
      message: a reservation is never garbage collected, so it takes no owner reference. Remove metadata.ownerReferences
