apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-reservation-crd
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [customresourcedefinitions]
  matchConditions:
    # Not resourceNames, which a deletecollection does not match. The group is left
    # open, so that the way out can be tried on a stand-in that holds no data.
    - name: reservations
      expression: oldObject.metadata.name.startsWith('celldstoragereservations.')
  validations:
    - expression: >-
        oldObject.metadata.?annotations[?'fleetgate.io/override'].orValue('') != '' &&
        authorizer.group('celld.eric.dev').resource('celldstoragereservations').check('override').allowed()
      reason: Forbidden
      message: >-
        deleting this CRD would erase every reservation.
        To delete it all the same, give the reason in its annotation fleetgate.io/override,
        and have the verb override on celldstoragereservations
