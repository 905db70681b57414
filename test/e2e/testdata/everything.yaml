# Every optional part of the chart at once.
image:
  repository: example.com/fleetgate
  digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
  pullSecrets: [registry]
enforcement: Warn
operatorVersion: 0.4.0
eventObserver:
  primaries: [{apiGroups: [example.com], resources: [widgets]}]
certificates:
  certManager:
    issuerRef: {kind: ClusterIssuer, name: company}
webhook: {port: 10260}
metrics:
  readers: [{kind: ServiceAccount, name: prometheus, namespace: monitoring}]
  serviceMonitor: {enabled: true, tokenSecret: scraper, labels: {release: monitoring}}
  alerts: {enabled: true, labels: {release: monitoring}}
rbac:
  catalogReaders: [{kind: Group, name: "system:authenticated"}]
networkPolicy:
  enabled: true
  metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
hostNetwork: true
resources:
  limits: {memory: 1000000000}
priorityClassName: system-cluster-critical
podLabels: {team: platform}
podAnnotations: {note: "{{ stays text }}"}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: dedicated, operator: Exists, effect: NoExecute, tolerationSeconds: 1000000}]
affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector: {matchLabels: {app.kubernetes.io/name: fleetgate}}
topologySpreadConstraints: [{topologyKey: rack, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]
