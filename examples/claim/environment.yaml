# What the platform team lets the claims of a namespace use.
apiVersion: fleet.camunda.io/v1alpha1
kind: Environment
metadata:
  name: production
spec:
  displayName: Production
  platformConfigRef: my-platform-config
  presets:
    camundaCluster: [small]
  releases:
    allowed: [camunda-8-9-0]
    default: camunda-8-9-0
  sections:
    secondary-storage:
      required: true
      default: existing-secondary-storage
      allowed: [existing-secondary-storage]
    backup-storage:
      allowed: [existing-object-storage]
    cloud-identity:
      allowed: [aws-pod-identity]
  parameters:
    existing-secondary-storage:
      name:
        value: my-storage-config
        claimEditable: true
    existing-object-storage:
      name:
        claimEditable: true
