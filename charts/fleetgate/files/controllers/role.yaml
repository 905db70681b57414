---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgate-controllers
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  - serviceaccounts
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  - statefulsets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - authorization.k8s.io
  resources:
  - selfsubjectaccessreviews
  verbs:
  - create
- apiGroups:
  - celld.eric.dev
  resources:
  - celldstoragereservations
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - celld.eric.dev
  resources:
  - celldstoragereservations/status
  verbs:
  - patch
- apiGroups:
  - core.camunda.io
  resources:
  - backupschedules
  - camundaoptimizes
  verbs:
  - delete
  - get
  - list
  - watch
- apiGroups:
  - core.camunda.io
  resources:
  - camundaclusterpresets
  - camundareleases
  - databaseserverpresets
  - elasticsearchclusterpresets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - core.camunda.io
  resources:
  - camundaclusters
  - databaseconfigs
  - databases
  - databaseserverconfigs
  - databaseservers
  - elasticsearchclusters
  - secondarystorageconfigs
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - core.camunda.io
  resources:
  - camundaclusters/finalizers
  - databases/finalizers
  - databaseservers/finalizers
  - elasticsearchclusters/finalizers
  verbs:
  - update
- apiGroups:
  - core.camunda.io
  resources:
  - camundaclusters/status
  - camundaplatformconfigs/status
  - databaseconfigs/status
  - databases/status
  - databaseserverconfigs/status
  - databaseservers/status
  - elasticsearchclusters/status
  - managementauthconfigs/status
  - objectstorageconfigs/status
  - secondarystorageconfigs/status
  verbs:
  - patch
- apiGroups:
  - core.camunda.io
  resources:
  - camundaplatformconfigs
  - managementauthconfigs
  - objectstorageconfigs
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - elasticsearch.k8s.elastic.co
  resources:
  - elasticsearches
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - list
  - patch
  - watch
- apiGroups:
  - fleet.camunda.io
  resources:
  - camundaclusterclaims
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - fleet.camunda.io
  resources:
  - camundaclusterclaims/finalizers
  verbs:
  - update
- apiGroups:
  - fleet.camunda.io
  resources:
  - camundaclusterclaims/status
  - environments/status
  verbs:
  - patch
- apiGroups:
  - fleet.camunda.io
  resources:
  - environments
  verbs:
  - get
  - list
  - manage
  - patch
  - watch
- apiGroups:
  - fleetgate.io
  resources:
  - eventobservers
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - fleetgate.io
  resources:
  - eventobservers/status
  verbs:
  - patch
- apiGroups:
  - plugins.camunda.io
  resources:
  - grants
  - pluginrequests
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - plugins.camunda.io
  resources:
  - pluginregistrations
  verbs:
  - create
  - get
  - list
  - patch
  - serve
  - watch
- apiGroups:
  - plugins.camunda.io
  resources:
  - pluginregistrations/status
  - pluginrequests/status
  verbs:
  - patch
- apiGroups:
  - plugins.camunda.io
  resources:
  - pluginrequests/finalizers
  verbs:
  - update
- apiGroups:
  - plugins.camunda.io
  resources:
  - pluginsections
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - postgresql.cnpg.io
  resources:
  - clusters
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
