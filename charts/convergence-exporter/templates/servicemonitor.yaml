{{- with .Values.serviceMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- $labels := include "convergence.monitoredLabels" (dict "root" $ "labels" .labels) | fromJson }}
  {{- include "convergence.metadata" (dict "root" $ "labels" $labels) | nindent 2 }}
spec:
  {{- with .sampleLimit }}
  sampleLimit: {{ int64 . }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "convergence.selector" $ | nindent 6 }}
  endpoints:
    {{- /* Without honorLabels, every object would be put in the exporter's own namespace. */}}
    {{- $own := dict "port" "http" "honorLabels" true "interval" .interval "scheme" (ternary "https" "http" $.Values.webConfig.tls) }}
    {{- list (mergeOverwrite $own .endpoint) | toYaml | nindent 4 }}
{{- end }}
{{- end }}
