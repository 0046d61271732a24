# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-seldon
    rules:
      # The progress of each object that is not converged, ignored or folded, or 0 if it has none,
      # with the labels of --object-label. The last part keeps the series while its exporter
      # restarts, so that no alert's delay starts again.
      - record: convergence:seldon_unconverged:progress
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica, system) (convergence_labels{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet"}))
              or on (cluster, kind, namespace, exported_namespace, name) group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            * on (cluster, kind, namespace, exported_namespace, name) group_left () (
              (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet"})
                and on (cluster, kind, namespace, exported_namespace, name) convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}
              )
              or 0 * group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_folded
          )
          or on (cluster, kind, namespace, exported_namespace, name) (
            convergence:seldon_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name) (
              max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{state="converged"}
            )
          )

      - alert: SeldonModelPartiallyAvailable
        expr: |
          convergence:seldon_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", kind="Model", state="degraded"}[4m])
        # Scheduling fails for some minutes while an autoscaler adds Server replicas and nodes.
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A Seldon Model is degraded.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} has
            {{- range query (printf "min(convergence_seldon_available_replicas{%s})" $it) }} {{ .Value }}{{ else }} an unknown number{{ end }}
            {{- range query (printf "max(convergence_seldon_desired_replicas{%s})" $it) }} of {{ .Value }}{{ end }} replicas available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#seldonmodelpartiallyavailable
          dashboard_url: /d/convergence-seldon{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: SeldonModelUnavailable
        expr: |
          convergence:seldon_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", kind="Model", state="failed"}[4m])
        # Nothing serves, so this waits only for one Server pod to be replaced.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of a Seldon Model is available.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} has
            {{- range query (printf "min(convergence_seldon_available_replicas{%s})" $it) }} {{ .Value }}{{ else }} an unknown number{{ end }}
            {{- range query (printf "max(convergence_seldon_desired_replicas{%s})" $it) }} of {{ .Value }}{{ end }} replicas available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#seldonmodelunavailable
          dashboard_url: /d/convergence-seldon{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # A Model that has failed for want of its Server's pods is folded under that Server.
      - alert: SeldonServerNotReady
        expr: |
          convergence:seldon_unconverged:progress{kind="Server"}
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_dependants{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", state="failed"}[4m])
        # A Model does not serve, so this waits only for one pod to be replaced.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A Seldon Server is not ready.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} is not ready
            {{- range query (printf "max(convergence_seldon_desired_replicas{%s})" $it) }} with its {{ .Value }} desired replicas{{ end }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#seldonservernotready
          dashboard_url: /d/convergence-seldon{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # When each object that SeldonServerNotReady is about last advanced. The alert fires 30m after
      # that.
      - record: convergence:seldon_server_not_ready:since
        expr: |
          (
            (
              convergence:seldon_server_not_ready:since
              unless on (cluster, kind, namespace, exported_namespace, name) (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet"})
                > max by (cluster, kind, namespace, exported_namespace, name) (max_over_time(convergence:seldon_unconverged:progress{kind="Server"}[15m] offset 1m))
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name) time() * group by (cluster, kind, namespace, exported_namespace, name) (convergence:seldon_unconverged:progress{kind="Server"})
          )
          and on (cluster, kind, namespace, exported_namespace, name) convergence:seldon_unconverged:progress{kind="Server"}
          unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"ConvergenceStatusUnknown"}
          unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname="SeldonServerNotReady", severity="critical"}

      - alert: SeldonServerNotReady
        expr: |
          convergence:seldon_unconverged:progress{kind="Server"}
          and on (cluster, kind, namespace, exported_namespace, name) time() - convergence:seldon_server_not_ready:since >= 1500
        # Its pods are replaced one at a time, and pull large images.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A Seldon Server is not ready.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} is not ready
            {{- range query (printf "max(convergence_seldon_desired_replicas{%s})" $it) }} with its {{ .Value }} desired replicas{{ end }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#seldonservernotready
          dashboard_url: /d/convergence-seldon{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: SeldonEnvoyDown
        expr: |
          convergence:controller_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_state{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet", reason="ControllerDown"}[4m])
          and on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_seldon_envoy_info[4m])
        # Nothing serves, so this waits only for its pod to be replaced.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Seldon's Envoy is down, so no request is answered.
          description: >-
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} has 0 replicas available, so no Model, Pipeline or Experiment of its namespace answers.
          runbook_url: docs/runbooks.md#seldonenvoydown
          dashboard_url: /d/convergence-seldon{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: SeldonPipelineDegraded
        expr: |
          convergence:seldon_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", kind=~"Pipeline|Experiment", state="failed"}[4m])
        # A restarted gateway or dataflow engine takes some minutes to load it again.
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: A Seldon Pipeline or Experiment is not fully available.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} is {{ $value | humanizePercentage }} available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "min by (member) (convergence_seldon_member_progress_ratio{%s}) < 1" $it) | sortByLabel "member" }} {{ .Labels.member }} is at {{ .Value | humanizePercentage }}.{{ end }}
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#seldonpipelinedegraded
          dashboard_url: /d/convergence-seldon{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: SeldonPipelineDegraded
        expr: |
          convergence:seldon_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", kind=~"Pipeline|Experiment", state="degraded"}[4m])
        # A restarted gateway or dataflow engine takes some minutes to load it again.
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A Seldon Pipeline or Experiment is not fully available.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} is {{ $value | humanizePercentage }} available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "min by (member) (convergence_seldon_member_progress_ratio{%s}) < 1" $it) | sortByLabel "member" }} {{ .Labels.member }} is at {{ .Value | humanizePercentage }}.{{ end }}
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#seldonpipelinedegraded
          dashboard_url: /d/convergence-seldon{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # When each object that SeldonRolloutStuck is about last advanced. The alert fires 30m after
      # that.
      - record: convergence:seldon_rollout_stuck:since
        expr: |
          (
            (
              convergence:seldon_rollout_stuck:since
              unless on (cluster, kind, namespace, exported_namespace, name) (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet"})
                > max by (cluster, kind, namespace, exported_namespace, name) (max_over_time(convergence:seldon_unconverged:progress{kind!="Server"}[15m] offset 1m))
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name) time() * group by (cluster, kind, namespace, exported_namespace, name) (convergence:seldon_unconverged:progress{kind!="Server"})
          )
          and on (cluster, kind, namespace, exported_namespace, name) convergence:seldon_unconverged:progress{kind!="Server"}
          unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"SeldonModel.+|SeldonPipelineDegraded|ConvergenceStatusUnknown"}

      - alert: SeldonRolloutStuck
        expr: |
          convergence:seldon_unconverged:progress{kind!="Server"}
          and on (cluster, kind, namespace, exported_namespace, name) time() - convergence:seldon_rollout_stuck:since >= 1500
        # One replica of a large model can take many minutes to download and load.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A Seldon rollout has stopped advancing.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }} is not converged and has stayed at {{ $value | humanizePercentage }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#seldonrolloutstuck
          dashboard_url: /d/convergence-seldon{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}
