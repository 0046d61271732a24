{{- if .Values.rbac.create }}
{{- $flags := dict
  "--namespace" .Values.namespaces
  "--gatekeeper.namespace" (compact (list .Values.gatekeeper.namespace))
  "--gatekeeper.audit-only" .Values.gatekeeper.auditOnly
}}
{{- $flags = include "convergence.controllerNamespaces" . | fromYaml | merge $flags }}
{{- /* Namespace -> rules, with "" for the whole cluster. */}}
{{- $grants := dict }}
{{- $reads := .Files.Get "resources.yaml" | fromYaml }}
{{- $_ := set $reads "custom" (include "convergence.customReads" . | fromJsonArray) }}
{{- range dig "admission" "paramKinds" list .Values.AsMap | default list }}
  {{- if regexMatch "^(\\*|secrets?($|\\.v1$))" . }}{{ fail "admission.paramKinds: name each kind, and not Secrets, which are never read" }}{{ end }}
  {{- $parts := splitn "." 2 . }}
  {{- $read := dict "group" ($parts._1 | default "") "resources" (list $parts._0) "skip" (list "params") }}
  {{- $_ := set $reads "admission" (append $reads.admission $read) }}
{{- end }}
{{- range include "convergence.systems" . | fromJsonArray }}
  {{- range get $reads . }}
    {{- $waived := false }}
    {{- range .skip }}{{ $waived = or $waived (has . ($.Values.skip | default list)) }}{{ end }}
    {{- if not (or $waived (get $flags (.unless | default ""))) }}
      {{- $rule := dict "apiGroups" (list .group) "resources" .resources "verbs" (list "list" "watch") }}
      {{- with .names }}{{ $_ := set $rule "resourceNames" . }}{{ end }}
      {{- range get $flags (.within | default "") | default (list "") | uniq }}
        {{- $_ := set $grants (toString .) (append (get $grants (toString .) | default list) $rule) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- with include "convergence.probeNamespace" . }}
  {{- /* RBAC cannot demand a dry run. The policy in probe-policy.yaml does. */}}
  {{- $rule := dict "apiGroups" (list "config.gatekeeper.sh") "resources" (list "configs") "resourceNames" (list "convergence-probe") "verbs" (list "create" "patch") }}
  {{- $_ := set $grants . (append (get $grants . | default list) $rule) }}
{{- end }}
{{- /* A namespace's label stands in for an object's. No Role can grant this. */}}
{{- if and .Values.objectLabels (not .Values.namespaces) (not (has "namespaces" (.Values.skip | default list))) }}
  {{- $rule := dict "apiGroups" (list "") "resources" (list "namespaces") "verbs" (list "list" "watch") }}
  {{- $_ := set $grants "" (append (get $grants "" | default list) $rule) }}
{{- end }}
{{- range .Values.rbac.extraRules }}
  {{- $_ := set $grants "" (append (get $grants "" | default list) .) }}
{{- end }}
{{- /* Releases of one name in two namespaces must not share a role. */}}
{{- $name := printf "%s:%s" .Release.Namespace (include "convergence.name" .) }}
{{- range $namespace, $rules := $grants }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
{{- $metadata := include "convergence.metadata" (dict "root" $ "name" $name "namespace" $namespace) | fromYaml }}
{{- if not $namespace }}{{ $metadata = omit $metadata "namespace" }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- toYaml (uniq $rules) | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "convergence.serviceAccount" $ | quote }}
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
{{- end }}
