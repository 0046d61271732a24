{{- $chosen := .Values.dashboards }}
{{- if $chosen.enabled }}
{{- $addresses := dict "status_page" (.Values.externalUrl | default "" | trimSuffix "/") "runbooks" (include "convergence.runbooks" .) }}
{{- range $name := concat (include "convergence.systems" . | fromJsonArray) (list "overview" "object") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- $full := printf "%s-%s" (include "convergence.name" $) $name }}
  {{- include "convergence.metadata" (dict "root" $ "name" $full "namespace" $chosen.namespace "labels" $chosen.labels "annotations" $chosen.annotations) | nindent 2 }}
data:
  {{- /* Grafana's sidecar puts the files of all ConfigMaps in one folder. */}}
  convergence-{{ $name }}.json: |
    {{- $dashboard := $.Files.Get (printf "dashboards/%s.json" $name) | fromJson }}
    {{- if not $dashboard.panels }}
      {{- fail (printf "this copy of the chart has no dashboards/%s.json: run make generate" $name) }}
    {{- end }}
    {{- range $dashboard.templating.list }}
      {{- $address := get $addresses .name }}
      {{- if $address }}{{ $_ := set . "query" $address }}{{ end }}
    {{- end }}
    {{- toRawJson $dashboard | nindent 4 }}
{{- end }}
{{- end }}
