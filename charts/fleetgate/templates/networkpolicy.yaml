{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "fleetgate.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- range $port := list "webhook" "metrics" }}
    - ports:
        - port: {{ $port }}
          protocol: TCP
      {{- with get $.Values.networkPolicy (print $port "From") }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
{{- end }}
