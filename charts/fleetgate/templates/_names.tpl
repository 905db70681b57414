{{/* One fleetgate guards a cluster, so its objects have fixed names whatever the release is called. */}}

{{- define "fleetgate.selector" -}}
app.kubernetes.io/name: fleetgate
{{- end }}

{{- define "fleetgate.labels" -}}
{{ include "fleetgate.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
{{- end }}

{{- define "fleetgate.host" -}}
fleetgate.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "fleetgate.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}

{{- define "fleetgate.certificateSecret" -}}
{{- with .Values.certificates -}}
{{ get (dict "cert-manager" "fleetgate-tls" "self-managed" "fleetgate-self-managed-tls" "secret" .secret.name) .mode }}
{{- end }}
{{- end }}

{{- define "fleetgate.subjects" -}}
- kind: ServiceAccount
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
{{- end }}
