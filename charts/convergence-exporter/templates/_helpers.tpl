{{- define "convergence.name" -}}
{{- $joined := ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) -}}
{{- .Values.fullnameOverride | default $joined | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{- define "convergence.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "convergence.labels" -}}
{{- $labels := dict "app.kubernetes.io/version" .Chart.AppVersion "app.kubernetes.io/managed-by" .Release.Service -}}
{{- range $key, $value := .Values.commonLabels }}{{ $_ := set $labels $key (toString $value) }}{{ end -}}
{{- merge (include "convergence.selector" . | fromYaml) $labels | toYaml -}}
{{- end }}

{{- define "convergence.image" -}}
{{- with .Values.image -}}
{{- with .registry }}{{ trimSuffix "/" . }}/{{ end }}{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end -}}
{{- end -}}
{{- end }}

{{/* Takes the root and an object's own labels, and adds the one that kube-prometheus-stack selects on. */}}
{{- define "convergence.monitoredLabels" -}}
{{- $labels := deepCopy (.labels | default dict) -}}
{{- with .root.Values.prometheusRelease }}{{ $_ := set $labels "release" . }}{{ end -}}
{{- toJson $labels -}}
{{- end }}

{{/* Takes the root, and perhaps a name, a namespace, more labels and annotations. */}}
{{- define "convergence.metadata" -}}
name: {{ .name | default (include "convergence.name" .root) | quote }}
namespace: {{ .namespace | default .root.Release.Namespace | quote }}
{{- $labels := include "convergence.labels" .root | fromYaml }}
{{- range $key, $value := .labels }}{{ $_ := set $labels $key (toString $value) }}{{ end }}
labels:
  {{- toYaml $labels | nindent 2 }}
{{- with .annotations }}
annotations: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "convergence.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (include "convergence.name" .) -}}
{{- end }}

{{/* The chosen systems, as a JSON list. */}}
{{- define "convergence.systems" -}}
{{- $known := append (.Files.Get "resources.yaml" | fromYaml | keys | sortAlpha) "custom" -}}
{{- range .Values.systems -}}
  {{- if not (has . $known) -}}
    {{- fail (printf "systems: %q is not one of %s" . (join ", " $known)) -}}
  {{- end -}}
{{- end -}}
{{- $chosen := .Values.systems | default $known -}}
{{- if or .Values.kinds .Values.clusterScopedKinds .Values.rules -}}
  {{- $chosen = append $chosen "custom" -}}
{{- end -}}
{{- $chosen | uniq | toJson -}}
{{- end }}

{{/* The namespace in which the exporter may send Gatekeeper's probe, or nothing if it sends none. */}}
{{- define "convergence.probeNamespace" -}}
{{- $isRead := include "convergence.systems" . | fromJsonArray | has "gatekeeper" -}}
{{- if and $isRead (not .Values.gatekeeper.auditOnly) (not (has "probe" (.Values.skip | default list))) -}}
{{ .Values.gatekeeper.probe | default "default" }}
{{- end -}}
{{- end }}

{{- define "convergence.probe" -}}
{{- if .root.Values.webConfig.clientCertificates -}}
{{- /* The kubelet has no client certificate to show. */ -}}
tcpSocket:
  port: http
{{- else -}}
httpGet:
  path: {{ .path }}
  port: http
  scheme: {{ ternary "HTTPS" "HTTP" .root.Values.webConfig.tls }}
{{- end }}
timeoutSeconds: 5
{{- end }}

{{/* The namespaces in which to look for each operator that may serve the whole cluster, by flag. */}}
{{- define "convergence.controllerNamespaces" -}}
{{- range $system := list "seldon" "kudo" }}
--{{ $system }}.controller-namespace: {{ dig $system "controllerNamespaces" list $.Values.AsMap | default $.Values.namespaces | toJson }}
{{- end }}
{{- end }}

{{/* Where the runbooks can be read, or nothing if no value says. */}}
{{- define "convergence.runbooks" -}}
{{- if .Values.prometheusRule.runbookBaseUrl -}}
{{ trimSuffix "/" .Values.prometheusRule.runbookBaseUrl }}/docs/runbooks.md
{{- else if .Values.externalUrl -}}
{{ trimSuffix "/" .Values.externalUrl }}/runbooks
{{- end -}}
{{- end }}

{{/*
Takes a rule group's system, and gives a template for Prometheus: the path of the alert's object,
or else a search for its backup target, or else the status page itself.
*/}}
{{- define "convergence.statusPage" -}}
/{{ `{{ if $labels.kind }}` }}objects/{{ ternary `{{ $labels.system }}` . (eq . "exporter") }}/
{{- `{{ urlquery $labels.kind }}/{{ urlquery $labels.name }}` -}}
{{- `{{ with or $labels.exported_namespace $labels.namespace }}?namespace={{ urlquery . }}{{ end }}` -}}
{{- `{{ else if $labels.object_name }}?system=kanister&namespace={{ urlquery (or $labels.exported_namespace $labels.namespace) }}` -}}
{{- `&q={{ printf "target=%s/%s/%s/%s/%s" $labels.action $labels.blueprint $labels.object_kind (or $labels.object_namespace "") $labels.object_name | urlquery }}{{ end }}` -}}
{{- end }}
