apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: volumes.example.com
spec:
  group: example.com
  names: {kind: Volume, plural: volumes}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [gigabytes]
              x-kubernetes-validations:
                - rule: "!has(self.replicas) || self.replicas <= 3"
                  fieldPath: .replicas
                  message: a volume has at most 3 replicas
              properties:
                replicas:
                  type: integer
                gigabytes:
                  type: integer
                  x-kubernetes-validations:
                    - rule: self >= oldSelf
                      message: a volume cannot shrink
                # This rule has a hole. holes.yaml finds it.
                zone:
                  type: string
                  maxLength: 20
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: a volume cannot move
