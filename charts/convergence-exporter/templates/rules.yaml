{{- if .Values.rules }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "convergence.metadata" (dict "root" . "name" (printf "%s-rules" (include "convergence.name" .))) | nindent 2 }}
data:
  rules.yaml: |
    {{- include "convergence.rules" . | fromJsonArray | toYaml | nindent 4 }}
{{- end }}
