# The claim orders with another secondary storage, which would leave its data behind.
apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata:
  name: orders
  namespace: shop
spec:
  presetRef: medium
  plugins:
    - section: secondary-storage
      registration: database-server
