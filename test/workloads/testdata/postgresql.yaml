labels:
  app.kubernetes.io/managed-by: camunda-operator
  camunda.io/component: postgres
  camunda.io/database-server: pg
spec:
  affinity:
    additionalPodAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector: {}
        topologyKey: zone
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: Exists
    tolerations:
    - key: dedicated
      operator: Exists
  enablePDB: true
  enableSuperuserAccess: true
  failoverDelay: 0
  imageName: mirror.example:5000/postgresql:17
  inheritedMetadata:
    annotations:
      note: b
    labels:
      camunda.io/component: postgres
      camunda.io/database-server: pg
      team: a
  instances: 1
  logLevel: info
  maxSyncReplicas: 0
  minSyncReplicas: 0
  postgresGID: 26
  postgresUID: 26
  primaryUpdateMethod: restart
  primaryUpdateStrategy: unsupervised
  replicationSlots:
    highAvailability:
      enabled: true
      slotPrefix: _cnpg_
    updateInterval: 30
  resources:
    limits:
      memory: 2Gi
    requests:
      cpu: 500m
  serviceAccountName: pg-postgres
  smartShutdownTimeout: 180
  startDelay: 3600
  stopDelay: 1800
  storage:
    resizeInUseVolumes: true
    size: 5Gi
    storageClass: fast
  switchoverDelay: 3600
  walStorage:
    resizeInUseVolumes: true
    size: 2Gi
    storageClass: fast
