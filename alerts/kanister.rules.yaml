# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-kanister
    rules:
      # The progress of each object that is not converged, or 0 if it has none. The last part keeps
      # the series while the exporter restarts, so that no alert's delay starts again.
      - record: convergence:kanister_unconverged:progress
        expr: |
          (
            max by (cluster, kind, namespace, name) (convergence_progress_ratio{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet"})
            and on (cluster, kind, namespace, name) convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged"}
            unless on (cluster, kind, namespace, name) convergence_ignored
          )
          or 0 * group by (cluster, kind, namespace, name) (
            convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged"}
            unless on (cluster, kind, namespace, name) convergence_ignored
          )
          or (
            convergence:kanister_unconverged:progress
            and on (cluster) max_over_time(convergence_objects{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet"}[4m])
            unless on (cluster) convergence_objects{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet"}
          )

      # The age of the last success of each action that is named like a backup.
      - record: convergence:kanister_backup_age:seconds
        expr: |
          time() - max by (cluster, namespace, action, blueprint, object_kind, object_namespace, object_name) (
            last_over_time(convergence_kanister_target_last_success_timestamp_seconds{action=~"(?i).*backup.*", action!~"(?i).*(delete|remove|prune|restore).*"}[4m])
          )

      # The second part is for an ActionSet that has no target to be named by.
      - alert: KanisterActionFailing
        expr: |
          min by (cluster, namespace, action, blueprint, object_kind, object_namespace, object_name) (
            last_over_time(convergence_kanister_target_failing[4m])
          ) == 1
          or (
            convergence:kanister_unconverged:progress
            and on (cluster, kind, namespace, name) (
              max_over_time(convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", reason="NoActions"}[4m])
              or (
                max_over_time(convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state=~"failed|degraded"}[4m])
                and on (cluster, kind, namespace, name) max_over_time(convergence_kanister_untargeted[4m])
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
            {{ if $labels.name }}{{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} ended with 0 actions run.
            {{- else }}A {{ $labels.action }} of {{ $labels.object_kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }} did not succeed
            (Blueprint {{ $labels.blueprint }}, ActionSets in {{ $labels.namespace }}).{{ end }}
          runbook_url: docs/runbooks.md#kanisteractionfailing

      - alert: KanisterActionSetStalled
        expr: |
          convergence:kanister_unconverged:progress
          unless convergence:kanister_unconverged:progress > max_over_time(convergence:kanister_unconverged:progress[3h] offset 1m)
          and on (cluster, kind, namespace, name) max_over_time(convergence_state{system="kanister", kind!~"Deployment|StatefulSet|DaemonSet", state="progressing"}[4m])
        # A healthy phase that moves a large volume shows no progress for hours.
        for: 6h
        labels:
          severity: warning
        annotations:
          summary: A Kanister ActionSet has finished no phase for hours.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,name=%q" $labels.cluster $labels.kind $labels.namespace $labels.name -}}
            {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} has stayed at {{ $value | humanizePercentage }} of its phases
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "group by (phase) (convergence_kanister_phase_state{%s,state='running'})" $it) | sortByLabel "phase" }} Phase {{ .Labels.phase }} is running.{{ end }}
          runbook_url: docs/runbooks.md#kanisteractionsetstalled

      - alert: KanisterBackupOverdue
        expr: |
          convergence:kanister_backup_age:seconds > 26 * 3600
          unless convergence:kanister_backup_age:seconds <= 2 * max by (cluster, namespace, action, blueprint, object_kind, object_namespace, object_name) (
            last_over_time(convergence_kanister_target_success_interval_seconds[4m])
          )
        # The threshold holds the slack. This only waits for a run that is about to finish.
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: A Kanister backup has not succeeded for too long.
          description: >-
            The last successful {{ $labels.action }} of {{ $labels.object_kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}
            began {{ $value | humanizeDuration }} ago (Blueprint {{ $labels.blueprint }}, ActionSets in {{ $labels.namespace }}).
          runbook_url: docs/runbooks.md#kanisterbackupoverdue
