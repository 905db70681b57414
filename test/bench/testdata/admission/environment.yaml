apiVersion: fleet.camunda.io/v1alpha1
kind: Environment
metadata: {name: environment-NUMBER}
spec:
  platformConfigRef: platform
  presets: {camundaCluster: [small]}
  releases: {allowed: [stable], default: stable}
  sections:
    secondary-storage: {allowed: [existing-secondary-storage], required: true}
    backup-storage: {allowed: [existing-object-storage]}
    cloud-identity: {allowed: [identity-199, identity-NUMBER]}
  parameters:
    existing-secondary-storage:
      name: {claimEditable: true}
    existing-object-storage:
      name: {claimEditable: true}
    identity-199:
      region: {value: eu-west-1}
      sessionMinutes: {claimEditable: true}
      tags: {claimEditable: true}
