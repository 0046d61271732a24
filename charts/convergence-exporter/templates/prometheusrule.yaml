{{- $chosen := .Values.prometheusRule }}
{{- if $chosen.enabled }}
{{- $files := append (include "convergence.systems" . | fromJsonArray) "exporter" }}
{{- if not (.Files.Get "alerts/exporter.rules.yaml" | fromYaml).groups }}
  {{- fail "this copy of the chart has no rules in alerts/: run make generate" }}
{{- end }}
{{- $groups := list }}
{{- $known := list }}
{{- $delays := dict }}
{{- /* How long rules bridge a gap in the data. It must stay shorter than every delay. */}}
{{- $gap := 240 }}
{{- range $name, $own := $chosen.alerts }}
  {{- with (default dict $own).for }}
    {{- $_ := set $delays $name . }}
    {{- $gap = min $gap (max 90 (sub (include "convergence.seconds" . | atoi) 60)) }}
  {{- end }}
{{- end }}
{{- /* A replica's alert can inhibit those of its policies only if it fires no later. */}}
{{- with $delays.GatekeeperUnderEnforced }}
  {{- if lt (include "convergence.seconds" . | atoi) (include "convergence.seconds" ($delays.GatekeeperReplicaBehind | default "5m") | atoi) }}
    {{- $_ := set $delays "GatekeeperReplicaBehind" . }}
  {{- end }}
{{- end }}
{{- with $delays.GatekeeperReplicaBehind }}
  {{- if gt (include "convergence.seconds" . | atoi) (include "convergence.seconds" ($delays.GatekeeperUnderEnforced | default "5m") | atoi) }}
    {{- $_ := set $delays "GatekeeperUnderEnforced" . }}
  {{- end }}
{{- end }}
{{- range $path, $_ := .Files.Glob "alerts/*.rules.yaml" }}
  {{- range ($.Files.Get $path | fromYaml).groups }}
    {{- $rules := list }}
    {{- $group := . }}
    {{- range $rule := .rules }}
      {{- if lt $gap 240 }}
        {{- $_ := set $rule "expr" (replace "[4m]" (printf "[%ds]" $gap) $rule.expr) }}
      {{- end }}
      {{- $own := get $chosen.alerts ($rule.alert | default "") | default dict }}
      {{- if $rule.alert }}
        {{- $known = append $known $rule.alert }}
        {{- with get $delays $rule.alert }}
          {{- include "convergence.setDelay" (dict "rule" $rule "rules" $group.rules "delay" .) }}
        {{- end }}
        {{- with $.Values.dashboards.grafanaUrl }}
          {{- $_ := set $rule.annotations "dashboard_url" (print (trimSuffix "/" .) $rule.annotations.dashboard_url) }}
        {{- end }}
        {{- range $key, $value := mergeOverwrite (deepCopy $chosen.alertLabels) ($own.labels | default dict) }}
          {{- $_ := set $rule.labels $key (toString $value) }}
        {{- end }}
        {{- with include "convergence.runbooks" $ }}
          {{- $_ := set $rule.annotations "runbook_url" (printf "%s#%s" . (lower $rule.alert)) }}
        {{- end }}
        {{- with $.Values.externalUrl }}
          {{- $page := include "convergence.statusPage" (trimPrefix "convergence-" $group.name) }}
          {{- $_ := set $rule.annotations "status_page_url" (print (trimSuffix "/" .) $page) }}
        {{- end }}
        {{- $_ := mergeOverwrite $rule.annotations ($chosen.alertAnnotations | default dict) ($own.annotations | default dict) }}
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
{{- if not $groups }}{{ fail "prometheusRule: no rule is left to install" }}{{ end }}
{{- range keys $chosen.alerts }}
  {{- if not (has . $known) }}{{ fail (printf "prometheusRule.alerts: there is no alert %q" .) }}{{ end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- $labels := include "convergence.monitoredLabels" (dict "root" . "labels" $chosen.labels) | fromJson }}
  {{- include "convergence.metadata" (dict "root" . "labels" $labels) | nindent 2 }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
