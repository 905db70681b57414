labels:
  app.kubernetes.io/managed-by: camunda-operator
  camunda.io/component: elasticsearch
  camunda.io/elasticsearch-cluster: es
spec:
  auth:
    fileRealm:
    - secretName: es-es-user
    roles:
    - secretName: es-es-roles
  nodeSets:
  - count: 3
    name: default
    podTemplate:
      metadata:
        annotations:
          note: b
        labels:
          camunda.io/component: elasticsearch
          camunda.io/elasticsearch-cluster: es
          team: a
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: disk
                  operator: Exists
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector: {}
              topologyKey: zone
        containers:
        - env:
          - name: A
            value: b
          envFrom:
          - configMapRef:
              name: env
          name: elasticsearch
          resources:
            limits:
              memory: 2Gi
            requests:
              cpu: 500m
        serviceAccountName: es-es
        tolerations:
        - key: dedicated
          operator: Exists
    volumeClaimTemplates:
    - metadata:
        labels:
          camunda.io/component: elasticsearch
          camunda.io/elasticsearch-cluster: es
        name: elasticsearch-data
      spec:
        accessModes:
        - ReadWriteOnce
        resources:
          requests:
            storage: 5Gi
        storageClassName: fast
  secureSettings:
  - entries:
    - key: k
      path: p
    secretName: keystore
  version: 9.2.0
  volumeClaimDeletePolicy: DeleteOnScaledownAndClusterDeletion
