apiVersion: v2
name: fleetgate
description: Refuses bad Camunda cluster claims, plugin registrations and bucket reservations at the API server, and reconciles the good ones.
type: application
version: 0.0.0-dev
appVersion: 0.0.0-dev
kubeVersion: ">=1.30.0-0"
keywords: [admission, camunda, cel, multi-tenancy]
annotations:
  artifacthub.io/license: Apache-2.0
dependencies:
  # Helm stores a chart's own files in the release Secret, but not those of a subchart.
  - name: crds
    version: 0.0.0
    condition: crds.install
