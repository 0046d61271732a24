# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-seldon
    rules:
      # The progress of each object that is not converged, or 0 if it has none. The last part keeps
      # the series while the exporter restarts, so that no alert's delay starts again.
      - record: convergence:seldon_unconverged:progress
        expr: |
          (
            max by (cluster, kind, namespace, name) (convergence_progress_ratio{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet"})
            and on (cluster, kind, namespace, name) convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged"}
            unless on (cluster, kind, namespace, name) convergence_ignored
          )
          or 0 * group by (cluster, kind, namespace, name) (
            convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged"}
            unless on (cluster, kind, namespace, name) convergence_ignored
          )
          or (
            convergence:seldon_unconverged:progress
            and on (cluster) max_over_time(convergence_objects{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet"}[4m])
            unless on (cluster) convergence_objects{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet"}
          )

      - alert: SeldonModelPartiallyAvailable
        expr: |
          convergence:seldon_unconverged:progress
          and on (cluster, kind, namespace, name) max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", kind="Model", state="degraded"}[4m])
        # Scheduling fails for some minutes while an autoscaler adds Server replicas and nodes.
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A Seldon Model is degraded.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,name=%q" $labels.cluster $labels.kind $labels.namespace $labels.name -}}
            {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} has
            {{- range query (printf "min(convergence_seldon_available_replicas{%s})" $it) }} {{ .Value }}{{ else }} an unknown number{{ end }}
            {{- range query (printf "max(convergence_seldon_desired_replicas{%s})" $it) }} of {{ .Value }}{{ end }} replicas available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
          runbook_url: docs/runbooks.md#seldonmodelpartiallyavailable

      - alert: SeldonModelUnavailable
        expr: |
          convergence:seldon_unconverged:progress
          and on (cluster, kind, namespace, name) max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", kind="Model", state="failed"}[4m])
        # Nothing serves, so this waits only for one Server pod to be replaced.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of a Seldon Model is available.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,name=%q" $labels.cluster $labels.kind $labels.namespace $labels.name -}}
            {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} has
            {{- range query (printf "min(convergence_seldon_available_replicas{%s})" $it) }} {{ .Value }}{{ else }} an unknown number{{ end }}
            {{- range query (printf "max(convergence_seldon_desired_replicas{%s})" $it) }} of {{ .Value }}{{ end }} replicas available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
          runbook_url: docs/runbooks.md#seldonmodelunavailable

      - alert: SeldonServerNotReady
        expr: |
          convergence:seldon_unconverged:progress{kind="Server"}
          unless on (cluster, kind, namespace, name) ALERTS{alertstate="firing", alertname=~"ConvergenceStatusUnknown"}
        # Its pods are replaced one at a time and pull large images, and its status shows no progress.
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A Seldon Server is not ready.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,name=%q" $labels.cluster $labels.kind $labels.namespace $labels.name -}}
            {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} is not ready
            {{- range query (printf "max(convergence_seldon_desired_replicas{%s})" $it) }} with its {{ .Value }} desired replicas{{ end }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
          runbook_url: docs/runbooks.md#seldonservernotready

      - alert: SeldonPipelineDegraded
        expr: |
          convergence:seldon_unconverged:progress
          and on (cluster, kind, namespace, name) max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", kind=~"Pipeline|Experiment", state="failed"}[4m])
        # It fires no sooner than the alerts of its Models, which name the cause.
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: A Seldon Pipeline or Experiment is not fully available.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,name=%q" $labels.cluster $labels.kind $labels.namespace $labels.name -}}
            {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} is {{ $value | humanizePercentage }} available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "min by (member) (convergence_seldon_member_progress_ratio{%s}) < 1" $it) | sortByLabel "member" }} {{ .Labels.member }} is at {{ .Value | humanizePercentage }}.{{ end }}
          runbook_url: docs/runbooks.md#seldonpipelinedegraded

      - alert: SeldonPipelineDegraded
        expr: |
          convergence:seldon_unconverged:progress
          and on (cluster, kind, namespace, name) max_over_time(convergence_state{system="seldon", kind!~"Deployment|StatefulSet|DaemonSet", kind=~"Pipeline|Experiment", state="degraded"}[4m])
        # It fires no sooner than the alerts of its Models, which name the cause.
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A Seldon Pipeline or Experiment is not fully available.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,name=%q" $labels.cluster $labels.kind $labels.namespace $labels.name -}}
            {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} is {{ $value | humanizePercentage }} available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "min by (member) (convergence_seldon_member_progress_ratio{%s}) < 1" $it) | sortByLabel "member" }} {{ .Labels.member }} is at {{ .Value | humanizePercentage }}.{{ end }}
          runbook_url: docs/runbooks.md#seldonpipelinedegraded

      - alert: SeldonRolloutStuck
        expr: |
          convergence:seldon_unconverged:progress{kind!="Server"}
          unless convergence:seldon_unconverged:progress > max_over_time(convergence:seldon_unconverged:progress[15m] offset 1m)
          unless on (cluster, kind, namespace, name) ALERTS{alertstate="firing", alertname=~"SeldonModel.+|SeldonPipelineDegraded|ConvergenceStatusUnknown"}
        # One replica of a large model can take many minutes to download and load.
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A Seldon rollout has stopped advancing.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,name=%q" $labels.cluster $labels.kind $labels.namespace $labels.name -}}
            {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} is not converged and has stayed at {{ $value | humanizePercentage }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
          runbook_url: docs/runbooks.md#seldonrolloutstuck
