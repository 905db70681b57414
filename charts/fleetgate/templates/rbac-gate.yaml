{{- $mode := .Values.certificates.mode }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetgate-gate
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
rules:
  {{- (.Files.Get "files/gate/role.yaml" | fromYaml).rules | toYaml | nindent 2 }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [fleetgate]
    verbs: [get{{ if eq $mode "self-managed" }}, patch{{ end }}]
  # These two check who reads the metrics. A review is a question; nothing is stored.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fleetgate-gate
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetgate-gate}
subjects: {{- include "fleetgate.subjects" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
rules:
  # Leases put racing reservations of one bucket in a row, and elect the leader.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, delete]
  {{- if .Values.controllers.enabled }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  {{- end }}
  {{- if eq $mode "cert-manager" }}
  - apiGroups: [cert-manager.io]
    resources: [certificates, issuers]
    verbs: [get]
  {{- else if eq $mode "self-managed" }}
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ include "fleetgate.certificateSecret" . }}]
    verbs: [get, update]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetgate}
subjects: {{- include "fleetgate.subjects" . | nindent 2 }}
