# docs/values.md describes each of these.

image:
  repository: ""
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

enforcement: Deny
operatorVersion: ""
logLevel: info

crds:
  install: true

controllers:
  enabled: true
  gracePeriod: 30m

eventObserver:
  primaries: []

certificates:
  mode: cert-manager
  certManager:
    issuerRef: {}
    duration: 2160h
  secret:
    name: ""
    caBundle: ""

webhook:
  port: 10250
  drainSeconds: 10

probes:
  port: 8081

metrics:
  port: 8443
  readers: []
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 30s
    tokenSecret: ""
  alerts:
    enabled: false
    labels: {}

rbac:
  tenantRoles: true
  catalogReaders: []

networkPolicy:
  enabled: false
  webhookFrom: []
  metricsFrom: []

replicas: 2
hostNetwork: false
resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi
priorityClassName: ""
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []
