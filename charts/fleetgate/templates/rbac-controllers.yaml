{{- if .Values.controllers.enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgate-controllers
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
rules:
  {{- (.Files.Get "files/controllers/role.yaml" | fromYaml).rules | toYaml | nindent 2 }}
  {{- range .Values.eventObserver.primaries }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [get, list, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fleetgate-controllers
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetgate-controllers}
subjects: {{- include "fleetgate.subjects" . | nindent 2 }}
{{- end }}
