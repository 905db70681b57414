apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata:
  name: orders-NAME
  labels: {team: orders}
spec:
  presetRef: small
  releaseRef: stable
  deletionPolicy: Orphan
  plugins:
    - section: secondary-storage
      registration: existing-secondary-storage
      parameters: {name: search}
    - section: backup-storage
      registration: existing-object-storage
      parameters: {name: backups}
    - section: cloud-identity
      registration: identity-199
      parameters:
        sessionMinutes: 60
        tags: {team: orders, cost-centre: "4711"}
  cluster:
    zeebe: {partitions: 3, replicas: 3}
