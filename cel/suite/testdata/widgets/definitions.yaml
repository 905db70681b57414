apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets, singular: widget, listKind: WidgetList}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - {rule: "self.metadata.name != 'reserved'", message: the name is reserved}
          properties:
            spec:
              type: object
              properties:
                size:
                  type: integer
                  default: 1
                  x-kubernetes-validations:
                    - {rule: self >= oldSelf, message: size cannot shrink}
                colour: {type: string, maxLength: 10}
                parts: {type: array, maxItems: 5, items: {type: string, maxLength: 10}}
            status:
              type: object
              properties:
                phase:
                  type: string
                  maxLength: 10
                  x-kubernetes-validations:
                    - {rule: "oldSelf != 'Done' || self == 'Done'", message: Done is final}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: widgets}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [example.com], apiVersions: ["*"], resources: [widgets], operations: [DELETE]}
  validations:
    - expression: "!oldObject.metadata.?labels.keep.hasValue() || authorizer.group('example.com').resource('widgets').check('discard').allowed()"
      message: discarding a kept widget takes the verb discard
    - expression: "!oldObject.metadata.?labels.locked.hasValue()"
      message: the widget is locked
    - expression: "dyn(request.options).?propagationPolicy.orValue('') != 'Orphan'"
      message: a widget takes its parts along
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: widgets}
spec: {policyName: widgets, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: colours}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {plain: "true"}}
    resourceRules:
      - {apiGroups: [example.com], apiVersions: ["*"], resources: [widgets], operations: [CREATE]}
  validations:
    - {expression: "!has(object.spec.colour)", message: this namespace prefers no colour}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: colours}
spec: {policyName: colours, validationActions: [Warn]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: guards}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces/finalize], operations: [UPDATE]}
      - {apiGroups: [apiextensions.k8s.io], apiVersions: [v1], resources: [customresourcedefinitions], operations: [DELETE]}
  validations:
    - expression: "request.operation == 'UPDATE' && !object.metadata.?labels.sneaked.hasValue()"
      message: guarded
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: guards}
spec: {policyName: guards, validationActions: [Deny]}
