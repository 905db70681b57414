apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata: {name: orders, namespace: default}
spec:
  presetRef: small
  plugins:
    - {section: backup-storage, registration: elasticsearch}
