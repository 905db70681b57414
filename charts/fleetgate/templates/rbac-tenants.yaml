{{- if .Values.rbac.tenantRoles }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgate-view
  labels:
    {{- include "fleetgate.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [fleet.camunda.io]
    resources: [camundaclusterclaims]
    verbs: [get, list, watch]
  - apiGroups: [plugins.camunda.io]
    resources: [pluginrequests, grants]
    verbs: [get, list, watch]
  - apiGroups: [core.camunda.io]
    resources: ["*"]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgate-edit
  labels:
    {{- include "fleetgate.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  # Claims and contracts only: whoever may write a CamundaCluster is not bound by an Environment.
  - apiGroups: [fleet.camunda.io]
    resources: [camundaclusterclaims]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [core.camunda.io]
    resources: [databaseconfigs, databaseserverconfigs, objectstorageconfigs, secondarystorageconfigs]
    verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgate-catalog
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
rules:
  - apiGroups: [fleet.camunda.io]
    resources: [environments]
    verbs: [get, list, watch]
  - apiGroups: [plugins.camunda.io]
    resources: [pluginsections, pluginregistrations]
    verbs: [get, list, watch]
  - apiGroups: [core.camunda.io]
    resources: [camundaclusterpresets, camundareleases, camundaplatformconfigs]
    verbs: [get, list, watch]
{{- with .Values.rbac.catalogReaders }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fleetgate-catalog
  labels: {{- include "fleetgate.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetgate-catalog}
subjects: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
