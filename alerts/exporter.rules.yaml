# These alerts say that the others cannot be believed. docs/alerts.md explains the patterns.
groups:
  - name: convergence-exporter
    rules:
      - alert: ConvergenceExporterAbsent
        expr: |
          (
            group by (cluster) (max_over_time(convergence_exporter_build_info[7d]))
            unless on (cluster) convergence_exporter_build_info
          )
          or on () absent(convergence_exporter_build_info)
        # Long enough for its pod to be rescheduled and pull its image.
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: No convergence-exporter reports, so no other alert of it can fire.
          description: 0 exporters report{{ with $labels.cluster }} from cluster {{ . }}{{ end }}.
          runbook_url: docs/runbooks.md#convergenceexporterabsent

      - alert: ConvergenceExporterAbsent
        expr: |
          group by (cluster, job) (max_over_time(convergence_exporter_build_info[1d]))
          unless on (cluster, job) convergence_exporter_build_info
          and on (cluster) convergence_exporter_build_info
        # As above, for one of several exporters that share a cluster's systems or namespaces.
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: One of a cluster's convergence-exporters no longer reports.
          description: 0 exporters of job {{ $labels.job }} report{{ with $labels.cluster }} from cluster {{ . }}{{ end }}.
          runbook_url: docs/runbooks.md#convergenceexporterabsent

      - alert: ConvergenceSystemVanished
        expr: |
          group by (cluster, system) (max_over_time(convergence_system_installed[1d]) == 1)
          unless on (cluster, system) convergence_system_installed == 1
          and on (cluster) convergence_discovery_up == 1
        # Long enough for an installer that deletes its CRDs and makes them again.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A system that was installed within the last day is gone.
          description: No exporter finds {{ $labels.system }} any more, so 0 of its objects are judged.
          runbook_url: docs/runbooks.md#convergencesystemvanished

      - alert: ConvergenceWatchDown
        expr: |
          min by (cluster, system, group, resource) (convergence_watch_up) == 0
          or min by (cluster) (convergence_discovery_up) == 0
        # An API server restarts, and the exporter recovers, in under two minutes.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: An exporter cannot read the cluster, and may serve old values.
          description: >-
            {{ $it := printf "cluster=%q,system=%q,group=%q,resource=%q" $labels.cluster $labels.system $labels.group $labels.resource -}}
            {{ $up := printf "(convergence_watch_up{%s} or convergence_discovery_up{%s})" $it $it -}}
            {{ with $labels.resource }}The watch of {{ . }}{{ with $labels.group }}.{{ . }}{{ end }} for {{ $labels.system }}{{ else }}Discovery{{ end }} is down
            {{- range query (printf "count(%s == 0)" $up) }} on {{ .Value }}{{ end }}
            {{- range query (printf "count(%s)" $up) }} of {{ .Value }} exporters{{ end }}.
          runbook_url: docs/runbooks.md#convergencewatchdown

      # The two exceptions are statuses that the installed release never writes. The last part
      # holds the alert while the exporter restarts.
      - alert: ConvergenceStatusUnknown
        expr: |
          group by (cluster, system, kind, namespace, name) (
            max_over_time(convergence_state{state="unknown", reason!~"NotReported|NoStatus"}[4m])
          )
          and on (cluster, system, kind, namespace, name) (
            convergence_state{state!="converged"}
            or (
              max_over_time(convergence_state{state="unknown"}[4m])
              unless on (cluster, system) convergence_objects
            )
          )
        # While a system is being installed, its kinds arrive over a few rounds of discovery.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: It cannot be told whether an object is in effect.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,name=%q" $labels.cluster $labels.kind $labels.namespace $labels.name -}}
            {{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} of {{ $labels.system }} cannot be judged
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
          runbook_url: docs/runbooks.md#convergencestatusunknown
