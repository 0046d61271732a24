# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-kanister
    rules:
      # The progress of each object that is not converged, ignored or folded, or 0 if it has none,
      # with the labels of --object-label. The last part keeps the series while its exporter
      # restarts, so that no alert's delay starts again.
      - record: convergence:kanister_unconverged:progress
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica, system) (convergence_labels{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet"}))
              or on (cluster, kind, namespace, exported_namespace, name) group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            * on (cluster, kind, namespace, exported_namespace, name) group_left () (
              (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet"})
                and on (cluster, kind, namespace, exported_namespace, name) convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}
              )
              or 0 * group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_folded
          )
          or on (cluster, kind, namespace, exported_namespace, name) (
            convergence:kanister_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name) (
              max_over_time(convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{state="converged"}
            )
          )

      # The age of the last success of each action that is named like a backup.
      - record: convergence:kanister_backup_age:seconds
        expr: |
          time() - max by (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (
            last_over_time(convergence_kanister_target_last_success_timestamp_seconds{action=~"(?i).*backup.*", action!~"(?i).*(delete|remove|prune|restore).*"}[4m])
          )

      # The second part is for an ActionSet that has no target to be named by.
      - alert: KanisterActionFailing
        expr: |
          (
            topk by (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica, system) (last_over_time(convergence_kanister_target_labels[4m])))
            * on (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) group_left ()
            (
              min by (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (
                last_over_time(convergence_kanister_target_failing[4m])
              ) == 1
            )
          )
          or on (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (
            min by (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (
              last_over_time(convergence_kanister_target_failing[4m])
            ) == 1
          )
          or (
            convergence:kanister_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name) (
              max_over_time(convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", reason="NoActions"}[4m])
              or (
                max_over_time(convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state=~"failed|degraded"}[4m])
                and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_kanister_untargeted[4m])
              )
            )
          )
        # Kanister never retries. This is time for a scheduler or a person to run it again.
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A Kanister action did not succeed, and no later run did the same work.
          description: >-
            {{ if $labels.name }}{{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} ended with 0 actions run.
            {{- else }}A {{ $labels.action }} of {{ $labels.object_kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} did not succeed
            (Blueprint {{ $labels.blueprint }}, ActionSets in {{ or $labels.exported_namespace $labels.namespace }}).{{ end }}
          runbook_url: docs/runbooks.md#kanisteractionfailing
          dashboard_url: /d/convergence-kanister{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # When each object that KanisterActionSetStalled is about last advanced. The alert fires 6h
      # after that.
      - record: convergence:kanister_action_set_stalled:since
        expr: |
          (
            (
              convergence:kanister_action_set_stalled:since
              unless on (cluster, kind, namespace, exported_namespace, name) (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet"})
                > max by (cluster, kind, namespace, exported_namespace, name) (max_over_time(convergence:kanister_unconverged:progress[180m] offset 1m))
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name) time() * group by (cluster, kind, namespace, exported_namespace, name) (convergence:kanister_unconverged:progress)
          )
          and on (cluster, kind, namespace, exported_namespace, name) convergence:kanister_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state="progressing"}[4m])

      - alert: KanisterActionSetStalled
        expr: |
          convergence:kanister_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) time() - convergence:kanister_action_set_stalled:since >= 21300
        # A healthy phase that moves a large volume shows no progress for hours.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A Kanister ActionSet has finished no phase for hours.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} has stayed at {{ $value | humanizePercentage }} of its phases
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "group by (phase) (convergence_kanister_phase_state{%s,state='running'})" $it) | sortByLabel "phase" }} Phase {{ .Labels.phase }} is running.{{ end }}
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#kanisteractionsetstalled
          dashboard_url: /d/convergence-kanister{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The exporter decides this, so that `check` and its page agree with the alert.
      - alert: KanisterBackupOverdue
        expr: |
          (
            topk by (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica, system) (last_over_time(convergence_kanister_target_labels[4m])))
            * on (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) group_left ()
            (
              convergence:kanister_backup_age:seconds
              and on (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) min by (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (
                last_over_time(convergence_kanister_target_overdue[4m])
              ) == 1
            )
          )
          or on (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (
            convergence:kanister_backup_age:seconds
            and on (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) min by (cluster, exported_namespace, namespace, action, blueprint, object_kind, object_namespace, object_name) (
              last_over_time(convergence_kanister_target_overdue[4m])
            ) == 1
          )
        # The threshold holds the slack. This only waits for a run that is about to finish.
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: A Kanister backup has not succeeded for too long.
          description: >-
            The last successful {{ $labels.action }} of {{ $labels.object_kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}
            began {{ $value | humanizeDuration }} ago (Blueprint {{ $labels.blueprint }}, ActionSets in {{ or $labels.exported_namespace $labels.namespace }}).
          runbook_url: docs/runbooks.md#kanisterbackupoverdue
          dashboard_url: /d/convergence-kanister{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}
