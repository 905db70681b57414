{{- $certificates := .Values.certificates }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: fleetgate
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
  {{- if eq $certificates.mode "cert-manager" }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ if $certificates.certManager.issuerRef }}fleetgate{{ else }}fleetgate-ca{{ end }}
  {{- end }}
webhooks:
  {{- range .Files.Get "files/webhooks.yaml" | fromYamlArray }}
  {{- $_ := set .clientConfig "service" (dict "name" "fleetgate" "namespace" $.Release.Namespace "port" (int $.Values.webhook.port) "path" .clientConfig.service.path) }}
  {{- if eq $certificates.mode "secret" }}
  {{- $_ := set .clientConfig "caBundle" (b64enc $certificates.secret.caBundle) }}
  {{- end }}
  {{- list . | toYaml | nindent 2 }}
  {{- end }}
