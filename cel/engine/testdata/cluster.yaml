apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: volumes.example.com}
spec:
  group: example.com
  names: {kind: Volume, plural: volumes}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              properties:
                size:
                  type: integer
                  maximum: 100
                  x-kubernetes-validations: [{rule: self >= oldSelf, message: a volume cannot shrink}]
                class: {type: string, default: standard}
            status:
              type: object
              default: {phase: Pending}
              properties:
                phase: {type: string, enum: [Pending, Bound]}
    - {name: v1beta1, served: true, storage: false, deprecated: true, schema: *schema}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: keep}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [example.com], apiVersions: [v1], operations: [DELETE], resources: [volumes]}
      - {apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [namespaces]}
  variables:
    - {name: mayErase, expression: "authorizer.requestResource.check('erase').allowed()"}
  validations:
    - expression: "variables.mayErase && oldObject.metadata.?labels.?erase.hasValue()"
      message: it is kept
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: keep}
spec: {policyName: keep, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: quota}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [volumes]}]
  validations:
    - expression: object.spec.size <= int(params.data.most)
      messageExpression: "'too big for ' + namespaceObject.metadata.labels.tier"
    - expression: request.userInfo.username != 'guest'
      message: not for guests
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: quota}
spec:
  policyName: quota
  validationActions: [Deny]
  paramRef: {name: quota, parameterNotFoundAction: Deny}
  matchResources: {namespaceSelector: {matchLabels: {tier: free}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: free, labels: {tier: free}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: default}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: bare, labels: {tier: free}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: quota, namespace: free}, data: {most: "5"}}
