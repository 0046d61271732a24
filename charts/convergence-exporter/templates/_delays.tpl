{{/* A Prometheus duration, in whole seconds. */}}
{{- define "convergence.seconds" -}}
{{- $text := toString . -}}
{{- if not (regexMatch "^(0|([0-9]+(ms|[ywdhms]))+)$" $text) -}}
  {{- fail (printf "prometheusRule.alerts: %q is not a duration such as 10m or 1h30m" $text) -}}
{{- end -}}
{{- $units := dict "ms" 0 "s" 1 "m" 60 "h" 3600 "d" 86400 "w" 604800 "y" 31536000 -}}
{{- $total := 0 -}}
{{- range regexFindAll "[0-9]+[a-z]+" $text -1 -}}
  {{- $total = add $total (mul (atoi (regexFind "[0-9]+" .)) (get $units (regexFind "[a-z]+" .))) -}}
{{- end -}}
{{- $total -}}
{{- end }}

{{/*
Gives .rule the delay .delay, and changes the windows that depend on it in .rules, its group.
docs/alerts.md says why a stuck alert counts most of its delay in a recorded series.
*/}}
{{- define "convergence.setDelay" -}}
{{- $rule := .rule -}}
{{- $seconds := include "convergence.seconds" .delay | atoi -}}
{{- $half := printf "[%ds]" (max (div $seconds 2) 120) -}}
{{- $timer := regexFind "convergence:[a-z_]+:since" $rule.expr -}}
{{- if $timer -}}
  {{- $pending := min $seconds (include "convergence.seconds" $rule.for | atoi) -}}
  {{- $_ := set $rule "for" (printf "%ds" $pending) -}}
  {{- $_ := set $rule "expr" (regexReplaceAll ">= [0-9]+" $rule.expr (printf ">= %d" (sub $seconds $pending))) -}}
  {{- $_ := set $rule "expr" (replace "[55m]" (printf "[%ds]" (max (sub $seconds $pending) 120)) $rule.expr) -}}
  {{- range .rules -}}
    {{- if eq (.record | default "") $timer -}}
      {{- $_ := set . "expr" (regexReplaceAll "\\[[0-9]+m\\] offset" .expr (print $half " offset")) -}}
    {{- end -}}
  {{- end -}}
{{- else -}}
  {{- $_ := set $rule "for" (toString .delay) -}}
  {{- if contains "rate(" $rule.expr -}}
    {{- $_ := set $rule "expr" (replace "[5m]" $half $rule.expr) -}}
  {{- end -}}
{{- end -}}
{{- end }}
