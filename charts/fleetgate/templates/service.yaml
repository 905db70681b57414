apiVersion: v1
kind: Service
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
spec:
  selector: {{- include "fleetgate.selector" . | nindent 4 }}
  ports:
    # The same number as the pod's, so that one firewall rule fits however the API server routes.
    - name: webhook
      port: {{ int .Values.webhook.port }}
      targetPort: webhook
    - name: metrics
      port: {{ int .Values.metrics.port }}
      targetPort: metrics
