{{- /* What values.schema.json cannot check, or cannot explain. */ -}}
{{- if not .Values.image.repository }}
{{- fail "Set image.repository to where you pushed the image that `make dist` or the Dockerfile builds." }}
{{- end }}
{{- if regexMatch "^/|@|:[^/]*$" .Values.image.repository }}
{{- fail (printf "image.repository is %q. Give it as REGISTRY/NAME, and a tag or a digest in image.tag or image.digest." .Values.image.repository) }}
{{- end }}

{{- with .Values.certificates }}
{{- if and (eq .mode "cert-manager") (not ($.Capabilities.APIVersions.Has "cert-manager.io/v1")) }}
{{- fail "cert-manager is not installed in this cluster. Install it, or set certificates.mode=self-managed to let fleetgate issue its own certificate, or certificates.mode=secret to bring your own. With `helm template`, pass --api-versions cert-manager.io/v1." }}
{{- end }}
{{- if and (eq .mode "secret") (not (and .secret.name .secret.caBundle)) }}
{{- fail (printf "certificates.mode=secret needs certificates.secret.name, a TLS Secret for %s, and certificates.secret.caBundle, the PEM of its CA." (include "fleetgate.host" $)) }}
{{- end }}
{{- if contains "PRIVATE KEY" .secret.caBundle }}
{{- fail "certificates.secret.caBundle holds a private key, which the webhook configuration would publish. Give only the CA's certificate." }}
{{- end }}
{{- end }}

{{- $ports := list (int .Values.webhook.port) (int .Values.probes.port) (int .Values.metrics.port) }}
{{- if lt (len (uniq $ports)) 3 }}
{{- fail "webhook.port, probes.port and metrics.port must differ." }}
{{- end }}
{{- if and .Values.hostNetwork (has 10250 $ports) }}
{{- fail "With hostNetwork, port 10250 is the kubelet's. Set webhook.port to one that is free on your nodes, such as 10260." }}
{{- end }}
