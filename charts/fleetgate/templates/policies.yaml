{{ .Files.Get "files/policies/protection.yaml" }}
{{- /* Upstream's operators do not hold the verbs that the tenancy rules ask for. */}}
{{- if or .Values.crds.install .Values.controllers.enabled }}
---
{{ .Files.Get "files/policies/tenancy.yaml" }}
{{- end }}
{{- /* Only our reconciler deletes what this keeps from the garbage collector. */}}
{{- if .Values.controllers.enabled }}
---
{{ .Files.Get "files/policies/ordering.yaml" }}
{{- end }}
