{{- if eq .Values.certificates.mode "cert-manager" }}
{{- $settings := .Values.certificates.certManager }}
{{- if not $settings.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: fleetgate-root
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: fleetgate-ca
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: fleetgate-ca
  secretName: fleetgate-ca
  duration: 87600h
  privateKey:
    algorithm: ECDSA
    # A renewed CA keeps its key, so the certificates that it has issued stay valid.
    rotationPolicy: Never
  issuerRef:
    kind: Issuer
    name: fleetgate-root
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: fleetgate-ca
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
spec:
  ca:
    secretName: fleetgate-ca
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
spec:
  secretName: {{ include "fleetgate.certificateSecret" . }}
  dnsNames:
    - {{ include "fleetgate.host" . }}
  usages: [digital signature, server auth]
  duration: {{ $settings.duration }}
  {{- with $settings.renewBefore }}
  renewBefore: {{ . }}
  {{- end }}
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef: {{- $settings.issuerRef | default (dict "kind" "Issuer" "name" "fleetgate-ca") | toYaml | nindent 4 }}
{{- end }}
