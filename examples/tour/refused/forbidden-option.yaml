# A misspelt preset, and an option that the Environment does not offer.
apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata:
  name: invoices
  namespace: shop
spec:
  presetRef: medum
  plugins:
    - section: secondary-storage
      registration: elasticsearch
