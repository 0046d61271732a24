{{- $chosen := .Values.prometheusRule }}
{{- if $chosen.enabled }}
{{- $files := append (include "convergence.systems" . | fromJsonArray) "exporter" }}
{{- $groups := list }}
{{- $known := list }}
{{- range $path, $_ := .Files.Glob "alerts/*.rules.yaml" }}
  {{- range ($.Files.Get $path | fromYaml).groups }}
    {{- $rules := list }}
    {{- range $rule := .rules }}
      {{- $own := get $chosen.alerts ($rule.alert | default "") | default dict }}
      {{- if $rule.alert }}
        {{- $known = append $known $rule.alert }}
        {{- $_ := set $rule "for" ($own.for | default $rule.for) }}
        {{- range $key, $value := mergeOverwrite (deepCopy $chosen.alertLabels) ($own.labels | default dict) }}
          {{- $_ := set $rule.labels $key (toString $value) }}
        {{- end }}
        {{- with $chosen.runbookBaseUrl }}
          {{- $_ := set $rule.annotations "runbook_url" (printf "%s/%s" (trimSuffix "/" .) $rule.annotations.runbook_url) }}
        {{- end }}
      {{- end }}
      {{- if dig "enabled" true $own }}
        {{- $rules = append $rules $rule }}
      {{- end }}
    {{- end }}
    {{- if and $rules (has (base $path | trimSuffix ".rules.yaml") $files) }}
      {{- $groups = append $groups (set . "rules" $rules) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range keys $chosen.alerts }}
  {{- if not (has . $known) }}{{ fail (printf "prometheusRule.alerts: there is no alert %q" .) }}{{ end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "convergence.metadata" (dict "root" . "labels" $chosen.labels) | nindent 2 }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
