apiVersion: v1
kind: Service
metadata:
  {{- include "convergence.metadata" (dict "root" .) | nindent 2 }}
spec:
  selector:
    {{- include "convergence.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
