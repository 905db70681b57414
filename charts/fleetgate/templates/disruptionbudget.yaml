apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "fleetgate.selector" . | nindent 6 }}
