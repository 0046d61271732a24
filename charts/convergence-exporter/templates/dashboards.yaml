{{- $chosen := .Values.dashboards }}
{{- if $chosen.enabled }}
{{- range $name := append (include "convergence.systems" . | fromJsonArray) "overview" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- $full := printf "%s-%s" (include "convergence.name" $) $name }}
  {{- include "convergence.metadata" (dict "root" $ "name" $full "namespace" $chosen.namespace "labels" $chosen.labels) | nindent 2 }}
  {{- with $chosen.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
data:
  {{- /* Grafana's sidecar puts the files of all ConfigMaps in one folder. */}}
  convergence-{{ $name }}.json: |
    {{- $.Files.Get (printf "dashboards/%s.json" $name) | trim | nindent 4 }}
{{- end }}
{{- end }}
