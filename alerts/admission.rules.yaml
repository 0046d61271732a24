# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-admission
    rules:
      # The progress of each object that is not converged, ignored or folded, or 0 if it has none,
      # with the labels of --object-label. The last part keeps the series while its exporter
      # restarts, so that no alert's delay starts again.
      - record: convergence:admission_unconverged:progress
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica, system) (convergence_labels{system="admission", kind!~"Deployment|StatefulSet|DaemonSet"}))
              or on (cluster, kind, namespace, exported_namespace, name) group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="admission", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            * on (cluster, kind, namespace, exported_namespace, name) group_left () (
              (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="admission", kind!~"Deployment|StatefulSet|DaemonSet"})
                and on (cluster, kind, namespace, exported_namespace, name) convergence_state{system="admission", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}
              )
              or 0 * group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="admission", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_folded
          )
          or on (cluster, kind, namespace, exported_namespace, name) (
            convergence:admission_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name) (
              max_over_time(convergence_state{system="admission", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{state="converged"}
            )
          )

      - alert: AdmissionWebhookUnreachable
        expr: |
          convergence:admission_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="admission", kind!~"Deployment|StatefulSet|DaemonSet", reason=~"WebhookUnreachable|PartlyUnreachable"}[4m])
        # After an install, a CA bundle is injected and the pods start within this time.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The API server cannot reach a webhook.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} cannot be reached
            {{- range query (printf "min(convergence_admission_reachable_hooks{%s})" $it) }}: {{ .Value }}{{ end }}
            {{- range query (printf "max(convergence_admission_live_hooks{%s})" $it) }} of {{ .Value }} hooks work{{ end }}.
            {{- range query (printf "group by (hook) (convergence_admission_hook_reachable{%s,failure_policy='fail'} == 0)" $it) | sortByLabel "hook" }} {{ .Labels.hook }} refuses everything.{{ end }}
            {{- range query (printf "group by (hook) (convergence_admission_hook_reachable{%s,failure_policy='ignore'} == 0)" $it) | sortByLabel "hook" }} {{ .Labels.hook }} admits everything.{{ end }}
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#admissionwebhookunreachable
          dashboard_url: /d/convergence-admission{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: AdmissionBindingBroken
        expr: |
          convergence:admission_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="admission", kind!~"Deployment|StatefulSet|DaemonSet", kind=~".*Binding", reason=~"PolicyMissing|ParamKindMissing|ParamMissing"}[4m])
        # A policy or param may come after its binding, and a new CRD takes 30 s to be seen.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: An admission policy's binding lacks its policy or its params.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} checks 0 requests
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            The status page says whether they are refused or admitted.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#admissionbindingbroken
          dashboard_url: /d/convergence-admission{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # A policy that has bindings is folded under the worst of them.
      - alert: AdmissionIneffective
        expr: |
          convergence:admission_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="admission", kind!~"Deployment|StatefulSet|DaemonSet", reason=~"NoBinding|MatchesNothing|NotCovered|ParamPartlyMissing|PartlyMatches|PartlyCovered|TypeError|Leftover"}[4m])
          unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"AdmissionWebhookUnreachable|AdmissionBindingBroken"}
        # Most of these infer what the author meant. This is time for an install to finish.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: An admission policy, binding or webhook does not do what it says.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} does not have the effect that it declares
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            The status page names the cause and the fix.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#admissionineffective
          dashboard_url: /d/convergence-admission{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # This and the next are for faults that no object shows, such as a wrong CA.
      - alert: AdmissionWebhookFailingOpen
        expr: |
          sum by (cluster, name) (
            rate(apiserver_admission_webhook_fail_open_count[5m])
          ) > 0
          unless on (cluster, name) label_replace(min_over_time(convergence_admission_hook_reachable[6m]) == 0, "name", "$1", "hook", "(.*)")
          unless on (cluster, name) ALERTS{alertname="GatekeeperWebhookFailingOpen"}
        # This is twice the window, so that the one burst of a replaced replica is silent.
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The API server's calls to a webhook fail, and it admits the requests unchecked.
          description: >-
            Calls to {{ $labels.name }} fail, and {{ $value | printf "%.3g" }} requests a second are let in unchecked.
          runbook_url: docs/runbooks.md#admissionwebhookfailingopen
          dashboard_url: /d/convergence-admission{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: AdmissionWebhookFailingClosed
        expr: |
          sum by (cluster, name) (
            rate(apiserver_admission_webhook_rejection_count{error_type="calling_webhook_error"}[5m])
          ) > 0
          unless on (cluster, name) label_replace(min_over_time(convergence_admission_hook_reachable[6m]) == 0, "name", "$1", "hook", "(.*)")
        # As above.
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The API server's calls to a webhook fail, and it refuses the requests.
          description: >-
            Calls to {{ $labels.name }} fail, and {{ $value | printf "%.3g" }} requests a second are refused for that.
          runbook_url: docs/runbooks.md#admissionwebhookfailingclosed
          dashboard_url: /d/convergence-admission{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}
