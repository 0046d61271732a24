{{/* The rules as a JSON list. The value is that list, or the text of a file given with --set-file. */}}
{{- define "convergence.rules" -}}
{{- $rules := .Values.rules | default list -}}
{{- if kindIs "string" $rules -}}
  {{- $rules = (fromYaml $rules).healthCheckExprs | default (fromYamlArray $rules) -}}
{{- end -}}
{{- range $rules -}}
  {{- if not (and (kindIs "map" .) (hasKey . "apiVersion") (hasKey . "kind") (hasKey . "current")) -}}
    {{- fail (printf "rules: each needs apiVersion, kind and current, and this does not: %v" .) -}}
  {{- end -}}
{{- end -}}
{{- toJson $rules -}}
{{- end }}

{{/* What the system `custom` reads, in the form of resources.yaml. */}}
{{- define "convergence.customReads" -}}
{{- $everywhere := .Values.clusterScopedKinds | default list -}}
{{- $kinds := concat (.Values.kinds | default list) $everywhere -}}
{{- range include "convergence.rules" . | fromJsonArray -}}
  {{- /* A rule has no plural, so it is made as Kubernetes itself guesses one. */ -}}
  {{- $plural := regexReplaceAll "(s|x|ch|sh)s$" (regexReplaceAll "([^aeiou])ys$" (print (lower .kind) "s") "${1}ies") "${1}es" -}}
  {{- $group := regexReplaceAll "/?[^/]*$" .apiVersion "" -}}
  {{- $kinds = append $kinds (trimSuffix "." (printf "%s.%s" $plural $group)) -}}
  {{- /* Its kind may be spelled as a plural already. */ -}}
  {{- if regexMatch "^[a-z0-9]+s$" .kind }}{{ $kinds = append $kinds (trimSuffix "." (printf "%s.%s" .kind $group)) }}{{ end -}}
{{- end -}}
{{- $reads := list -}}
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
