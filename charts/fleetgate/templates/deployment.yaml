{{- $mountsCertificate := ne .Values.certificates.mode "self-managed" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "fleetgate.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels: {{- include "fleetgate.selector" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels: {{- merge (include "fleetgate.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: fleetgate
      # The longest call that can still be in flight after the drain takes 30 s.
      terminationGracePeriodSeconds: {{ add .Values.webhook.drainSeconds 35 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: fleetgate
          image: {{ include "fleetgate.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/fleetgate]
          args:
            - serve
            - --namespace={{ .Release.Namespace }}
            - --enforcement={{ .Values.enforcement }}
            {{- with .Values.operatorVersion }}
            - {{ print "--operator-version=" . | quote }}
            {{- end }}
            {{- if .Values.controllers.enabled }}
            - --controllers
            - --grace-period={{ .Values.controllers.gracePeriod }}
            {{- else }}
            - --check-secrets=false
            {{- end }}
            - --certificates={{ .Values.certificates.mode }}
            {{- if $mountsCertificate }}
            - --cert-dir=/etc/fleetgate/tls
            {{- end }}
            - --webhook-port={{ int .Values.webhook.port }}
            - --probe-port={{ int .Values.probes.port }}
            - --metrics-port={{ int .Values.metrics.port }}
            - --drain-delay={{ int .Values.webhook.drainSeconds }}s
            - --log-level={{ .Values.logLevel }}
          env:
            - name: GOMEMLIMIT
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: "1"}
          ports:
            - name: webhook
              containerPort: {{ int .Values.webhook.port }}
            - name: probes
              containerPort: {{ int .Values.probes.port }}
            - name: metrics
              containerPort: {{ int .Values.metrics.port }}
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          {{- if $mountsCertificate }}
          volumeMounts:
            - name: tls
              mountPath: /etc/fleetgate/tls
              readOnly: true
          {{- end }}
      {{- if $mountsCertificate }}
      volumes:
        - name: tls
          secret:
            secretName: {{ include "fleetgate.certificateSecret" . | quote }}
            # The pod starts without it, to say in its log what the certificate is waiting for.
            optional: true
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "fleetgate.selector" $ | nindent 14 }}
        {{- end }}
        {{- end }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $field := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
