# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-kudo
    rules:
      # The progress of each object that is not converged, ignored or folded, or 0 if it has none,
      # with the labels of --object-label. The last part keeps the series while its exporter
      # restarts, so that no alert's delay starts again.
      - record: convergence:kudo_unconverged:progress
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica, system) (convergence_labels{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet"}))
              or on (cluster, kind, namespace, exported_namespace, name) group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            * on (cluster, kind, namespace, exported_namespace, name) group_left () (
              (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet"})
                and on (cluster, kind, namespace, exported_namespace, name) convergence_state{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}
              )
              or 0 * group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_folded
          )
          or on (cluster, kind, namespace, exported_namespace, name) (
            convergence:kudo_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name) (
              max_over_time(convergence_state{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{state="converged"}
            )
          )

      - alert: KudoPlanFailed
        expr: |
          convergence:kudo_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet", state="failed"}[4m])
        # KUDO never retries it. This is time for whoever started the plan to start another.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A KUDO plan ended in a fatal error.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} has failed with {{ $value | humanizePercentage }} of the steps complete
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "group by (plan) (convergence_kudo_plan_status{%s,status='FATAL_ERROR'})" $it) | sortByLabel "plan" }} Plan {{ .Labels.plan }} is FATAL_ERROR.{{ end }}
            {{- range query (printf "group by (phase, step, status) (convergence_kudo_step_status{%s,status=~'IN_PROGRESS|ERROR|FATAL_ERROR'})" $it) | sortByLabel "step" }} Step {{ .Labels.phase }}/{{ .Labels.step }} is {{ .Labels.status }}.{{ end }}
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#kudoplanfailed
          dashboard_url: /d/convergence-kudo{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: KudoInstanceNotReady
        expr: |
          convergence:kudo_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet", state="degraded", reason=~"ResourcesNotReady|DependencyNotReady"}[4m])
        # Every node drain leaves a pod of a stateful set unready for some minutes.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A KUDO Instance's plan is complete, but its resources are not ready.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} completed
            {{- range query (printf "group by (plan) (convergence_kudo_deciding_plan_info{%s})" $it) }} plan {{ .Labels.plan }}{{ else }} no plan{{ end }}, but its resources are not ready.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#kudoinstancenotready
          dashboard_url: /d/convergence-kudo{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: KudoInstanceDrifted
        expr: |
          convergence:kudo_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet", state="degraded", reason=~"RolloutFailed|VersionMissing|UnknownParameter|DependencyMissing|WorkloadMissing|VersionNotApplied|WorkloadChanged"}[4m])
        # KUDO repairs nothing. This is time for whoever changed it to finish.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: What a KUDO Instance runs is not what it declares.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} is not what it declares
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#kudoinstancedrifted
          dashboard_url: /d/convergence-kudo{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: KudoWebhookMissing
        expr: |
          group by (cluster, system, reason, namespace, exported_namespace, subject) (
            convergence_problem{reason="WebhookMissing"}
            or (max_over_time(convergence_problem{reason="WebhookMissing"}[4m]) unless on (cluster, system) convergence_objects)
          )
        # An upgrade of KUDO deletes its webhook's configuration, and makes it again.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: KUDO's webhook is not registered, so edits run no plan.
          description: >-
            0 webhooks have a rule for instances.kudo.dev.
          runbook_url: docs/runbooks.md#kudowebhookmissing
          dashboard_url: /d/convergence-kudo{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # When each object that KudoPlanStuck is about last advanced. The alert fires 1h after that.
      - record: convergence:kudo_plan_stuck:since
        expr: |
          (
            (
              convergence:kudo_plan_stuck:since
              unless on (cluster, kind, namespace, exported_namespace, name) (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="kudo", kind!~"Deployment|StatefulSet|DaemonSet"})
                > max by (cluster, kind, namespace, exported_namespace, name) (max_over_time(convergence:kudo_unconverged:progress[30m] offset 1m))
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name) time() * group by (cluster, kind, namespace, exported_namespace, name) (convergence:kudo_unconverged:progress)
          )
          and on (cluster, kind, namespace, exported_namespace, name) convergence:kudo_unconverged:progress
          unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"KudoPlanFailed|KudoInstance.+|ConvergenceStatusUnknown"}

      - alert: KudoPlanStuck
        expr: |
          convergence:kudo_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) time() - convergence:kudo_plan_stuck:since >= 3300
        # One step can roll a whole stateful set, pod by pod.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A KUDO plan has stopped advancing.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} has stayed at {{ $value | humanizePercentage }} of the steps of
            {{- range query (printf "group by (plan) (convergence_kudo_deciding_plan_info{%s})" $it) }} plan {{ .Labels.plan }}{{ else }} no plan{{ end }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "group by (phase, step, status) (convergence_kudo_step_status{%s,status=~'IN_PROGRESS|ERROR|FATAL_ERROR'})" $it) | sortByLabel "step" }} Step {{ .Labels.phase }}/{{ .Labels.step }} is {{ .Labels.status }}.{{ end }}
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#kudoplanstuck
          dashboard_url: /d/convergence-kudo{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}
