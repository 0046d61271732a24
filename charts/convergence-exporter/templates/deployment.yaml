{{- $web := .Values.webConfig }}
{{- if and (or $web.tls $web.clientCertificates) (not (and $web.tls $web.existingSecret)) }}
{{- fail "webConfig: tls needs existingSecret, and clientCertificates needs tls" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "convergence.metadata" (dict "root" .) | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels:
      {{- include "convergence.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "convergence.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
      {{- /* The exporter reads its rules once, so a change to them must restart it. */}}
      {{- if .Values.rules }}{{ $_ := set $annotations "checksum/rules" (include "convergence.rules" . | sha256sum) }}{{ end }}
      {{- with $annotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "convergence.serviceAccount" . | quote }}
      enableServiceLinks: false
      securityContext: {{ toJson .Values.podSecurityContext }}
      {{- range $key, $value := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with $value }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- $byNode := dict "maxSkew" 1 "topologyKey" "kubernetes.io/hostname" "whenUnsatisfiable" "ScheduleAnyway" }}
        {{- range .Values.topologySpreadConstraints | default (list $byNode) }}
        {{- $own := dict "labelSelector" (dict "matchLabels" (include "convergence.selector" $ | fromYaml)) }}
        - {{ ternary . (merge $own .) (hasKey . "labelSelector") | toJson }}
        {{- end }}
      containers:
        - name: exporter
          image: {{ include "convergence.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --web.listen-address=:10074
            - {{ print "--log.level=" .Values.log.level | quote }}
            - {{ print "--log.format=" .Values.log.format | quote }}
            {{- range .Values.systems }}
            - --system={{ . }}
            {{- end }}
            {{- if .Values.externalUrl }}
            - --web.public-page
            {{- end }}
            {{- range .Values.skip }}
            - {{ print "--skip=" . | quote }}
            {{- end }}
            {{- range .Values.excludeKinds }}
            - {{ print "--exclude-kind=" . | quote }}
            {{- end }}
            {{- range .Values.namespaces }}
            - {{ print "--namespace=" . | quote }}
            {{- end }}
            {{- range concat (.Values.kinds | default list) (.Values.clusterScopedKinds | default list) }}
            - {{ print "--kind=" . | quote }}
            {{- end }}
            {{- if .Values.rules }}
            - --rules=/etc/convergence-rules/rules.yaml
            {{- end }}
            {{- range .Values.objectLabels }}
            - {{ print "--object-label=" . | quote }}
            {{- end }}
            {{- range $flag, $namespaces := include "convergence.controllerNamespaces" . | fromYaml }}
            {{- range $namespaces }}
            - {{ print $flag "=" . | quote }}
            {{- end }}
            {{- end }}
            {{- range $system := list "gatekeeper" "seldon" "kudo" "kanister" }}
            {{- with dig $system "controllerSelector" "" $.Values.AsMap }}
            - {{ print "--" $system ".controller-selector=" . | quote }}
            {{- end }}
            {{- end }}
            {{- range dig "kanister" "ignoreOptions" list .Values.AsMap }}
            - {{ print "--kanister.ignore-option=" . | quote }}
            {{- end }}
            {{- with .Values.gatekeeper }}
            - {{ print "--gatekeeper.pod-selector=" .podSelector | quote }}
            - {{ print "--gatekeeper.webhook-selector=" .webhookSelector | quote }}
            {{- with .namespace }}
            - {{ print "--gatekeeper.namespace=" . | quote }}
            {{- end }}
            {{- with .probe }}
            - {{ print "--gatekeeper.probe=" . | quote }}
            {{- end }}
            {{- if .auditOnly }}
            - --gatekeeper.audit-only
            {{- end }}
            {{- end }}
            {{- if $web.existingSecret }}
            - --web.config.file=/etc/convergence-exporter/web-config.yaml
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- with .Values.env }}
          env: {{ toJson . }}
          {{- end }}
          ports:
            - name: http
              containerPort: 10074
          livenessProbe:
            {{- include "convergence.probe" (dict "root" . "path" "/healthz") | nindent 12 }}
            failureThreshold: 6
          readinessProbe:
            {{- include "convergence.probe" (dict "root" . "path" "/readyz") | nindent 12 }}
          resources: {{ toJson .Values.resources }}
          securityContext: {{ toJson .Values.securityContext }}
      {{- if or $web.existingSecret .Values.rules }}
          volumeMounts:
            {{- if $web.existingSecret }}
            - {name: web-config, mountPath: /etc/convergence-exporter, readOnly: true}
            {{- end }}
            {{- if .Values.rules }}
            - {name: rules, mountPath: /etc/convergence-rules, readOnly: true}
            {{- end }}
      volumes:
        {{- with $web.existingSecret }}
        - name: web-config
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- if .Values.rules }}
        - name: rules
          configMap:
            name: {{ printf "%s-rules" (include "convergence.name" .) | quote }}
        {{- end }}
      {{- end }}
