{{/* The rules as a JSON list. The value is that list, or the text of a file given with --set-file. */}}
{{- define "convergence.rules" -}}
{{- $rules := .Values.rules | default list -}}
{{- if kindIs "string" $rules -}}
  {{- $documents := regexSplit "(?m)^---(\\s|$)" $rules -1 -}}
  {{- $rules = list -}}
  {{- range $documents -}}
    {{- $document := fromYaml . -}}
    {{- range $document.healthCheckExprs | default (fromYamlArray .) -}}
      {{- if and $document.operator (kindIs "map" .) (not .operator) }}{{ $_ := set . "operator" $document.operator }}{{ end -}}
      {{- $rules = append $rules . -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- range $rules -}}
  {{- if not (and (kindIs "map" .) (hasKey . "apiVersion") (pick . "current" "rows" "static")) -}}
    {{- fail (printf "rules: each needs apiVersion, and current, rows or static, and this does not: %v" .) -}}
  {{- end -}}
{{- end -}}
{{- toJson $rules -}}
{{- end }}

{{/* What the catalog of operators reads, in the form of resources.yaml, less `excludeKinds`. */}}
{{- define "convergence.catalogReads" -}}
{{- $catalog := .Files.Get "catalog-resources.yaml" | fromYaml -}}
{{- $isOn := or (not .Values.systems) (has "custom" .Values.systems) -}}
{{- $needsWorkloads := $isOn -}}
{{- range include "convergence.rules" . | fromJsonArray }}{{ $needsWorkloads = or $needsWorkloads (hasKey . "operator") }}{{ end -}}
{{- $reads := concat (ternary $catalog.workloads list $needsWorkloads) (ternary $catalog.lookups list $isOn) -}}
{{- range $read := ternary $catalog.kinds list $isOn -}}
  {{- range $.Values.excludeKinds -}}
    {{- if and (hasPrefix "*." .) (hasSuffix (trimPrefix "*" .) (print "." $read.group)) -}}
      {{- $_ := set $read "resources" list -}}
    {{- else if hasSuffix (print "." $read.group) . -}}
      {{- $_ := set $read "resources" (without $read.resources (trimSuffix (print "." $read.group) .)) -}}
    {{- end -}}
  {{- end -}}
  {{- if $read.resources }}{{ $reads = append $reads $read }}{{ end -}}
{{- end -}}
{{- toJson $reads -}}
{{- end }}

{{/* What the system `custom` reads, in the form of resources.yaml. */}}
{{- define "convergence.customReads" -}}
{{- $everywhere := .Values.clusterScopedKinds | default list -}}
{{- $kinds := concat (.Values.kinds | default list) $everywhere -}}
{{- $reads := include "convergence.catalogReads" . | fromJsonArray -}}
{{- range $rule := include "convergence.rules" . | fromJsonArray -}}
  {{- $group := regexReplaceAll "/?[^/]*$" .apiVersion "" -}}
  {{- $named := compact (append (.kinds | default list) .kind) -}}
  {{- range ternary list $named (eq .apiVersion "*") -}}
    {{- /* A rule need not give a plural, so one is made as Kubernetes itself guesses it. */ -}}
    {{- $guess := regexReplaceAll "(s|x|ch|sh)s$" (regexReplaceAll "([^aeiou])ys$" (print (lower .) "s") "${1}ies") "${1}es" -}}
    {{- $kinds = append $kinds (trimSuffix "." (printf "%s.%s" (dig "plurals" . $guess $rule) $group)) -}}
    {{- /* Its kind may be spelled as a plural already. */ -}}
    {{- if regexMatch "^[a-z0-9]+s$" . }}{{ $kinds = append $kinds (trimSuffix "." (printf "%s.%s" . $group)) }}{{ end -}}
  {{- end -}}
  {{- if and $group (not $named) -}}
    {{- $reads = append $reads (dict "group" $group "resources" (list "*") "within" "--namespace") -}}
  {{- end -}}
{{- end -}}
{{- $related := .Files.Get "related-resources.yaml" | fromYaml -}}
{{- range uniq $kinds -}}
  {{- if hasPrefix "*." . -}}
    {{- fail (printf "kinds: RBAC has no wildcard for %s, which is part of a group's name. List each kind as PLURAL.GROUP instead; this prints them: kubectl api-resources -o name | grep -F %s" . (trimPrefix "*" .)) -}}
  {{- end -}}
  {{- if regexMatch "^secrets?($|\\.v1$)" . -}}
    {{- fail "kinds: Secrets are refused as a kind" -}}
  {{- end -}}
  {{- $parts := splitn "." 2 . -}}
  {{- $read := dict "group" ($parts._1 | default "") "resources" (list $parts._0) -}}
  {{- if not (has . $everywhere) }}{{ $_ := set $read "within" "--namespace" }}{{ end -}}
  {{- $reads = concat (append $reads $read) (get $related . | default list) -}}
{{- end -}}
{{- toJson (uniq $reads) -}}
{{- end }}
