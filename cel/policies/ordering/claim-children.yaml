apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fleetgate-claim-children
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [plugins.camunda.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [pluginrequests]
      - apiGroups: [core.camunda.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [camundaclusters]
  matchConditions:
    - name: collector
      expression: >-
        request.userInfo.username in [
        'system:serviceaccount:kube-system:generic-garbage-collector',
        'system:serviceaccount:kube-system:namespace-controller',
        'system:kube-controller-manager']
  validations:
    # Even once a child is being deleted, a foreground delete would take its own
    # children before a plugin has let go of them.
    - expression: >-
        !oldObject.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind == 'CamundaClusterClaim' && owner.?controller.orValue(false)) ||
        has(oldObject.metadata.deletionTimestamp) && dyn(request.options).?propagationPolicy.orValue('') != 'Foreground'
      reason: Forbidden
      message: >-
        the claim deletes this object itself, once it has passed on its deletion policy.
        If fleetgate's reconcilers are gone, delete the object by hand
