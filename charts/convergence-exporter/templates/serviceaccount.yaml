{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "convergence.metadata" (dict "root" . "name" (include "convergence.serviceAccount" .) "annotations" .Values.serviceAccount.annotations) | nindent 2 }}
{{- end }}
