{{- if .Values.metrics.alerts.enabled }}
{{- $ours := printf "job=\"fleetgate\", namespace=%q" .Release.Namespace }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "fleetgate.labels" . | fromYaml) .Values.metrics.alerts.labels | toYaml | nindent 4 }}
spec:
  groups:
    - name: fleetgate
      rules:
        - alert: FleetgateDown
          expr: absent(up{ {{- $ours -}} } == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No fleetgate replica answers, so new claims, registrations and reservations are refused.
        - alert: FleetgateCallsFailing
          expr: sum(rate(apiserver_admission_webhook_rejection_count{name=~".+\\.fleetgate\\.io", error_type!="no_error"}[5m])) > 0
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: The API server refuses writes because it cannot call fleetgate's webhooks.
        - alert: FleetgateSlow
          expr: histogram_quantile(0.99, sum by (le, webhook) (rate(controller_runtime_webhook_latency_seconds_bucket{ {{- $ours -}} }[5m]))) > 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: One in a hundred admission calls takes more than a second.
        - alert: FleetgateCertificateExpiring
          expr: min(fleetgate_certificate_expiry_timestamp_seconds{ {{- $ours -}} }) - time() < 7 * 86400
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: The certificate that fleetgate serves expires within a week. Its log says why it has not switched.
        {{- if .Values.controllers.enabled }}
        - alert: FleetgateReconcileErrors
          expr: sum by (controller) (rate(controller_runtime_reconcile_errors_total{ {{- $ours -}} }[15m])) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: A reconciler has kept failing for half an hour.
        {{- end }}
{{- end }}
