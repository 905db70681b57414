---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgate-gate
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
  - celld.eric.dev
  resources:
  - celldstoragereservations
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - core.camunda.io
  resources:
  - camundaclusterpresets
  - camundaplatformconfigs
  - camundareleases
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - core.camunda.io
  resources:
  - camundaclusters
  - databaseconfigs
  - databaseserverconfigs
  - databaseserverpresets
  - elasticsearchclusterpresets
  - logicalbackupelasticsearches
  - logicalbackuprdbmses
  - managementauthconfigs
  - objectstorageconfigs
  - secondarystorageconfigs
  verbs:
  - get
- apiGroups:
  - fleet.camunda.io
  resources:
  - camundaclusterclaims
  verbs:
  - list
- apiGroups:
  - fleet.camunda.io
  resources:
  - environments
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - plugins.camunda.io
  resources:
  - pluginregistrations
  - pluginsections
  verbs:
  - get
  - list
  - watch
