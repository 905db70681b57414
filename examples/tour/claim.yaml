# All that a tenant writes to get a cluster.
apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata:
  name: orders
  namespace: shop
spec:
  presetRef: medium
  plugins:
    - section: secondary-storage
      registration: existing-secondary-storage
