apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-reservation-delete
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [celld.eric.dev]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [celldstoragereservations]
  validations:
    # The annotation is asked for too, because every cluster admin has the verb.
    - expression: >-
        oldObject.metadata.?annotations[?'fleetgate.io/override'].orValue('') != '' &&
        authorizer.group('celld.eric.dev').resource('celldstoragereservations').name(oldObject.metadata.name).check('override').allowed()
      reason: Forbidden
      message: >-
        a reservation is never deleted, because its bucket could then get a second owner.
        To delete it all the same, give the reason in its annotation fleetgate.io/override,
        and have the verb override on celldstoragereservations
