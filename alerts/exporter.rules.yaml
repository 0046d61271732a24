# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-lapses
    interval: 60s
    rules:
      # 1 while each job that read the system within a day has a replica that is current.
      - record: convergence:system:seen
        expr: |
          min by (cluster, system) (
            group by (cluster, job, system) (
              convergence_system_installed
              unless on (cluster, job, instance, system) convergence_watch_up == 0
              unless on (cluster, job, instance) convergence_discovery_up == 0
            )
            or 0 * group by (cluster, job, system) (max_over_time(convergence_system_installed[1d]))
          )

      # One series for each object that is not converged. It is 0 while that is not seen.
      - record: convergence:lapse:seen
        expr: |
          topk by (cluster, kind, namespace, exported_namespace, name, system) (
            1, group by (cluster, kind, namespace, exported_namespace, name, system, state, reason) (convergence_state{state!="converged"})
          )
          * on (cluster, system) group_left () min by (cluster, system) (
            group by (cluster, job, system) (
              convergence_system_installed
              unless on (cluster, job, instance, system) convergence_watch_up == 0
              unless on (cluster, job, instance) convergence_discovery_up == 0
            )
            or 0 * group by (cluster, job, system) (max_over_time(convergence_system_installed[1d]))
          )

      # While a system is not seen, when that began.
      - record: convergence:system:stale_since
        expr: |
          (convergence:system:stale_since and on (cluster, system) convergence:system:seen == 0)
          or on (cluster, system) (time() + (convergence:system:seen == 0))

  - name: convergence-exporter
    rules:
      # The progress of each object that is not converged, ignored or folded, or 0 if it has none,
      # with the labels of --object-label. The last part keeps the series while its exporter
      # restarts, so that no alert's delay starts again.
      - record: convergence:other_unconverged:progress
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name, system) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica) (convergence_labels{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet"}))
              or on (cluster, kind, namespace, exported_namespace, name, system) group by (cluster, kind, namespace, exported_namespace, name, system) (convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            * on (cluster, kind, namespace, exported_namespace, name, system) group_left () (
              (
                max by (cluster, kind, namespace, exported_namespace, name, system) (convergence_progress_ratio{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet"})
                and on (cluster, kind, namespace, exported_namespace, name, system) convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}
              )
              or 0 * group by (cluster, kind, namespace, exported_namespace, name, system) (convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            unless on (cluster, kind, namespace, exported_namespace, name, system) convergence_ignored
            unless on (cluster, kind, namespace, exported_namespace, name, system) convergence_folded
          )
          or on (cluster, kind, namespace, exported_namespace, name, system) (
            convergence:other_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name, system) (
              max_over_time(convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name, system) convergence_state{state="converged"}
            )
          )

      # The progress of each object that is not converged, ignored or folded, or 0 if it has none,
      # with the labels of --object-label. The last part keeps the series while its exporter
      # restarts, so that no alert's delay starts again.
      - record: convergence:controller_unconverged:progress
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name, system) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica) (convergence_labels{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet"}))
              or on (cluster, kind, namespace, exported_namespace, name, system) group by (cluster, kind, namespace, exported_namespace, name, system) (convergence_state{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            * on (cluster, kind, namespace, exported_namespace, name, system) group_left () (
              (
                max by (cluster, kind, namespace, exported_namespace, name, system) (convergence_progress_ratio{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet"})
                and on (cluster, kind, namespace, exported_namespace, name, system) convergence_state{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}
              )
              or 0 * group by (cluster, kind, namespace, exported_namespace, name, system) (convergence_state{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            unless on (cluster, kind, namespace, exported_namespace, name, system) convergence_ignored
            unless on (cluster, kind, namespace, exported_namespace, name, system) convergence_folded
          )
          or on (cluster, kind, namespace, exported_namespace, name, system) (
            convergence:controller_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name, system) (
              max_over_time(convergence_state{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name, system) convergence_state{state="converged"}
            )
          )

      - alert: ConvergenceControllerDown
        expr: |
          (
            convergence:controller_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_state{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet", reason="ControllerDown"}[4m])
            unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_seldon_envoy_info[4m])
            unless on (cluster, kind, namespace, exported_namespace, name, system) last_over_time(convergence_controller_serves_cluster[4m]) == 0
          )
          or (
            convergence:other_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", kind=~"(Deployment|StatefulSet|DaemonSet).apps", reason="ControllerDown"}[4m])
            unless on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_warning_only[4m])
          )
        # Most operators have one pod, so every node drain leaves none for some minutes.
        for: 15m
        labels:
          severity: critical
          serves: cluster
        annotations:
          summary: An operator is down, so its objects' statuses are frozen.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }}{{ if ne $labels.system "custom" }} of {{ $labels.system }}{{ end }} has
            {{- range query (printf "min(convergence_controller_available_replicas{%s})" $it) }} {{ .Value }}{{ else }} an unknown number{{ end }}
            {{- range query (printf "max(convergence_controller_desired_replicas{%s})" $it) }} of {{ .Value }}{{ end }} replicas available.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#convergencecontrollerdown
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: ConvergenceControllerDown
        expr: |
          convergence:controller_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_state{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet", reason="ControllerDown"}[4m])
          unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_seldon_envoy_info[4m])
          and on (cluster, kind, namespace, exported_namespace, name, system) last_over_time(convergence_controller_serves_cluster[4m]) == 0
        # Most operators have one pod, so every node drain leaves none for some minutes.
        for: 15m
        labels:
          severity: critical
          serves: namespace
        annotations:
          summary: An operator is down, so its objects' statuses are frozen.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }}{{ if ne $labels.system "custom" }} of {{ $labels.system }}{{ end }} has
            {{- range query (printf "min(convergence_controller_available_replicas{%s})" $it) }} {{ .Value }}{{ else }} an unknown number{{ end }}
            {{- range query (printf "max(convergence_controller_desired_replicas{%s})" $it) }} of {{ .Value }}{{ end }} replicas available.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#convergencecontrollerdown
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The catalog's rules for this operator were never tried on it.
      - alert: ConvergenceControllerDown
        expr: |
          convergence:other_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", kind=~"(Deployment|StatefulSet|DaemonSet).apps", reason="ControllerDown"}[4m])
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_warning_only[4m])
        # Most operators have one pod, so every node drain leaves none for some minutes.
        for: 15m
        labels:
          severity: warning
          serves: cluster
        annotations:
          summary: An operator is down, so its objects' statuses are frozen.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }}{{ if ne $labels.system "custom" }} of {{ $labels.system }}{{ end }} has
            {{- range query (printf "min(convergence_controller_available_replicas{%s})" $it) }} {{ .Value }}{{ else }} an unknown number{{ end }}
            {{- range query (printf "max(convergence_controller_desired_replicas{%s})" $it) }} of {{ .Value }}{{ end }} replicas available.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#convergencecontrollerdown
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # Its workload was there within the hour before this began, so it was deleted.
      - alert: ConvergenceControllerMissing
        expr: |
          (
            (
              group by (cluster, system, reason, namespace, exported_namespace, subject) (
                convergence_problem{reason="ControllerMissing"}
                or (max_over_time(convergence_problem{reason="ControllerMissing"}[4m]) unless on (cluster, system) convergence_objects)
              )
              and on (cluster, system, namespace, exported_namespace) max_over_time(convergence_controller_serves_cluster[1h])
            )
            or (
              group by (cluster, system, reason, namespace, exported_namespace, subject) (
                convergence_problem{reason="ControllerMissing"}
                or (max_over_time(convergence_problem{reason="ControllerMissing"}[4m]) unless on (cluster, system) convergence_objects)
              )
              and on (cluster, system) max_over_time(convergence_controller_serves_cluster[1h]) == 1
            )
            or (
              group by (cluster, system, reason, namespace, exported_namespace, subject) (max_over_time(convergence_problem{reason="ControllerMissing"}[4m]))
              and on (cluster, system, reason, namespace, exported_namespace, subject) ALERTS{alertstate="firing", alertname="ConvergenceControllerMissing", severity="critical"}
            )
          )
        # Some installers delete a workload and make it again during an upgrade.
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: An operator is not found, so its objects' statuses are frozen.
          description: >-
            {{ $labels.system }} has 0 workloads that match {{ $labels.subject }}{{ if eq $labels.system "kanister" }} in {{ or $labels.exported_namespace $labels.namespace }}{{ end }}. Restore it, or set --{{ $labels.system }}.controller-selector if it is labelled otherwise, or give --skip controllers.
          runbook_url: docs/runbooks.md#convergencecontrollermissing
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # It was never seen, so it may only be labelled or placed otherwise.
      - alert: ConvergenceControllerMissing
        expr: |
          group by (cluster, system, reason, namespace, exported_namespace, subject) (
            convergence_problem{reason="ControllerMissing"}
            or (max_over_time(convergence_problem{reason="ControllerMissing"}[4m]) unless on (cluster, system) convergence_objects)
          )
          unless on (cluster, system, reason, namespace, exported_namespace, subject) (
            (
              group by (cluster, system, reason, namespace, exported_namespace, subject) (
                convergence_problem{reason="ControllerMissing"}
                or (max_over_time(convergence_problem{reason="ControllerMissing"}[4m]) unless on (cluster, system) convergence_objects)
              )
              and on (cluster, system, namespace, exported_namespace) max_over_time(convergence_controller_serves_cluster[1h])
            )
            or (
              group by (cluster, system, reason, namespace, exported_namespace, subject) (
                convergence_problem{reason="ControllerMissing"}
                or (max_over_time(convergence_problem{reason="ControllerMissing"}[4m]) unless on (cluster, system) convergence_objects)
              )
              and on (cluster, system) max_over_time(convergence_controller_serves_cluster[1h]) == 1
            )
            or (
              group by (cluster, system, reason, namespace, exported_namespace, subject) (max_over_time(convergence_problem{reason="ControllerMissing"}[4m]))
              and on (cluster, system, reason, namespace, exported_namespace, subject) ALERTS{alertstate="firing", alertname="ConvergenceControllerMissing", severity="critical"}
            )
          )
        # Some installers delete a workload and make it again during an upgrade.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: An operator is not found, so its objects' statuses are frozen.
          description: >-
            {{ $labels.system }} has 0 workloads that match {{ $labels.subject }}{{ if eq $labels.system "kanister" }} in {{ or $labels.exported_namespace $labels.namespace }}{{ end }}. Restore it, or set --{{ $labels.system }}.controller-selector if it is labelled otherwise, or give --skip controllers.
          runbook_url: docs/runbooks.md#convergencecontrollermissing
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # When each object that ConvergenceControllerDegraded is about last advanced. The alert fires
      # 1h after that.
      - record: convergence:controller_degraded:since
        expr: |
          (
            (
              convergence:controller_degraded:since
              unless on (cluster, kind, namespace, exported_namespace, name, system) (
                max by (cluster, kind, namespace, exported_namespace, name, system) (convergence_progress_ratio{system=~"gatekeeper|seldon|kudo|kanister|mco|custom", kind=~"Deployment|StatefulSet|DaemonSet"})
                > max by (cluster, kind, namespace, exported_namespace, name, system) (max_over_time(convergence:controller_unconverged:progress[30m] offset 1m))
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name, system) time() * group by (cluster, kind, namespace, exported_namespace, name, system) (convergence:controller_unconverged:progress)
          )
          and on (cluster, kind, namespace, exported_namespace, name, system) convergence:controller_unconverged:progress
          unless on (cluster, system) (
            max_over_time(convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", kind="MachineConfigPool", reason="Updating"}[4m])
            unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"MachineConfigPoolStalled"}
          )
          unless on (cluster, kind, namespace, exported_namespace, name, system) ALERTS{alertstate="firing", alertname=~"ConvergenceControllerDown|SeldonEnvoyDown|ConvergenceStatusUnknown"}

      # While a pool reboots its nodes in turn, the MCO is always a pod short.
      - alert: ConvergenceControllerDegraded
        expr: |
          convergence:controller_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name, system) time() - convergence:controller_degraded:since >= 3300
        # The reboot of a bare-metal host can take half an hour.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: An operator's workload is short of pods, or its rollout has stopped.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }}{{ if ne $labels.system "custom" }} of {{ $labels.system }}{{ end }} has
            {{- range query (printf "min(convergence_controller_available_replicas{%s})" $it) }} {{ .Value }}{{ else }} an unknown number{{ end }}
            {{- range query (printf "max(convergence_controller_desired_replicas{%s})" $it) }} of {{ .Value }}{{ end }} replicas available
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#convergencecontrollerdegraded
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # This has a namespace only where the ruler adds one to every rule, as OpenShift does.
      - record: convergence:enforced_namespace
        expr: |
          group by (cluster) (convergence_exporter_build_info)

      # When each object that is not converged was first seen so. The dashboards show this.
      - record: convergence:unconverged:since
        expr: |
          (
            convergence:unconverged:since
            or on (cluster, kind, namespace, exported_namespace, name, system) time() * group by (cluster, kind, namespace, exported_namespace, name, system) (convergence_state{state!="converged"})
          )
          and on (cluster, kind, namespace, exported_namespace, name, system) (
            convergence_state{state!="converged"}
            or (
              max_over_time(convergence_state{state!="converged"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name, system) convergence_state{state="converged"}
            )
          )

      - alert: ConvergenceExporterAbsent
        expr: |
          (
            group by (cluster) (max_over_time(convergence_exporter_build_info[7d]))
            unless on (cluster) convergence_exporter_build_info
          )
          or on () absent(convergence_exporter_build_info)
        # This is long enough for its pod to be rescheduled and to pull its image.
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: No convergence-exporter reports, so no other alert of it can fire.
          description: >-
            0 exporters report{{ with $labels.cluster }} from cluster {{ . }}{{ end }}.
          runbook_url: docs/runbooks.md#convergenceexporterabsent
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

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
          description: >-
            0 exporters of job {{ $labels.job }} report{{ with $labels.cluster }} from cluster {{ . }}{{ end }}.
          runbook_url: docs/runbooks.md#convergenceexporterabsent
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: ConvergenceSystemVanished
        expr: |
          group by (cluster, system) (max_over_time(convergence_system_installed[1d]) == 1)
          unless on (cluster, system) convergence_system_installed == 1
          and on (cluster) convergence_discovery_up == 1
        # This is long enough for an installer that deletes its CRDs and makes them again.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A system that was installed within the last day is gone.
          description: >-
            No exporter finds {{ if eq $labels.system "custom" }}any other kind{{ else }}{{ $labels.system }}{{ end }} any more, so 0 of its objects are judged.
          runbook_url: docs/runbooks.md#convergencesystemvanished
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: ConvergenceWatchDown
        expr: |
          min by (cluster, system, group, resource) (convergence_watch_up) == 0
          unless on (cluster, system, group, resource) convergence_watch_up{system="admission", resource!~"validatingadmissionpolicies|validatingadmissionpolicybindings|mutatingadmissionpolicies|mutatingadmissionpolicybindings|validatingwebhookconfigurations|mutatingwebhookconfigurations|namespaces|services|endpointslices"}
          or min by (cluster) (convergence_discovery_up) == 0
        # An API server restarts, and the exporter recovers, in under two minutes.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: An exporter cannot read the cluster, and may serve old values.
          description: >-
            {{ $it := printf "cluster=%q,system=%q,group=%q,resource=%q" (or $labels.cluster "") (or $labels.system "") (or $labels.group "") (or $labels.resource "") -}}
            {{ $up := printf "(convergence_watch_up{%s} or convergence_discovery_up{%s})" $it $it -}}
            {{ with $labels.resource }}The watch of {{ . }}{{ with $labels.group }}.{{ . }}{{ end }}{{ if ne $labels.system "custom" }} for {{ $labels.system }}{{ end }}{{ else }}Discovery{{ end }} is down
            {{- range query (printf "count(%s == 0)" $up) }} on {{ .Value }}{{ end }}
            {{- range query (printf "count(%s)" $up) }} of {{ .Value }} exporters{{ end }}.
          runbook_url: docs/runbooks.md#convergencewatchdown
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # A new policy may take any kind as its param, which nobody has granted yet.
      - alert: ConvergenceWatchDown
        expr: |
          min by (cluster, system, group, resource) (convergence_watch_up{system="admission", resource!~"validatingadmissionpolicies|validatingadmissionpolicybindings|mutatingadmissionpolicies|mutatingadmissionpolicybindings|validatingwebhookconfigurations|mutatingwebhookconfigurations|namespaces|services|endpointslices"}) == 0
        # An API server restarts, and the exporter recovers, in under two minutes.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: An exporter cannot read the cluster, and may serve old values.
          description: >-
            {{ $it := printf "cluster=%q,system=%q,group=%q,resource=%q" (or $labels.cluster "") (or $labels.system "") (or $labels.group "") (or $labels.resource "") -}}
            {{ $up := printf "(convergence_watch_up{%s} or convergence_discovery_up{%s})" $it $it -}}
            {{ with $labels.resource }}The watch of {{ . }}{{ with $labels.group }}.{{ . }}{{ end }}{{ if ne $labels.system "custom" }} for {{ $labels.system }}{{ end }}{{ else }}Discovery{{ end }} is down
            {{- range query (printf "count(%s == 0)" $up) }} on {{ .Value }}{{ end }}
            {{- range query (printf "count(%s)" $up) }} of {{ .Value }} exporters{{ end }}.
          runbook_url: docs/runbooks.md#convergencewatchdown
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # This takes every problem that has no alert of its own.
      - alert: ConvergenceProblem
        expr: |
          group by (cluster, system, reason, namespace, exported_namespace, subject) (
            convergence_problem{reason!~"ControllerMissing|BackupOverdue|ReplicaStale|WebhookMissing"}
            or (max_over_time(convergence_problem{reason!~"ControllerMissing|BackupOverdue|ReplicaStale|WebhookMissing"}[4m]) unless on (cluster, system) convergence_objects)
          )
        # This is time for an installer that brings a kind after the exporter has started.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Something is wrong that belongs to no object.
          description: >-
            {{ if eq $labels.system "custom" }}The exporter{{ else }}{{ $labels.system }}{{ end }} has the problem {{ $labels.reason }}{{ with $labels.subject }} with {{ . }}{{ end }}, so 0 verdicts can be given there.
          runbook_url: docs/runbooks.md#convergenceproblem
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # A read whose watch is down is not skipped, and ConvergenceWatchDown is about it.
      - alert: ConvergenceChecksSkipped
        expr: |
          min by (cluster, system) (
            convergence_optional_read_up == 0
            unless on (cluster, job, instance, system, group, resource) convergence_watch_up == 0
          )
        # Nothing is known to be wrong, so this only waits out restarts and upgrades.
        for: 15m
        labels:
          severity: info
        annotations:
          summary: An exporter skips some checks, since they are waived or may not be made.
          description: >-
            {{ $it := printf "cluster=%q,system=%q" (or $labels.cluster "") (or $labels.system "") -}}
            Some checks{{ if ne $labels.system "custom" }} of {{ $labels.system }}{{ end }} are skipped.
            {{- range query (printf "group by (resource) (convergence_optional_read_up{%s} == 0)" $it) | sortByLabel "resource" }} It does without {{ .Labels.resource }}.{{ end }}
          runbook_url: docs/runbooks.md#convergencechecksskipped
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The exceptions are statuses that the installed release never writes.
      - alert: ConvergenceStatusUnknown
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name, system) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica) (last_over_time(convergence_labels[4m])))
              * on (cluster, kind, namespace, exported_namespace, name, system) group_left ()
              (
                group by (cluster, kind, namespace, exported_namespace, name, system) (
                  max_over_time(convergence_state{state="unknown", reason!~"NotReported|NoStatus|NotChecked"}[4m])
                  or max_over_time(convergence_state{reason="NotReported", kind!~"Config|ExpansionTemplate|Provider"}[4m])
                )
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name, system) (
              group by (cluster, kind, namespace, exported_namespace, name, system) (
                max_over_time(convergence_state{state="unknown", reason!~"NotReported|NoStatus|NotChecked"}[4m])
                or max_over_time(convergence_state{reason="NotReported", kind!~"Config|ExpansionTemplate|Provider"}[4m])
              )
            )
          )
          and on (cluster, kind, namespace, exported_namespace, name, system) (
            convergence_state{state!="converged"}
            or (
              max_over_time(convergence_state{state!="converged"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name, system) convergence_state{state="converged"}
            )
          )
          unless on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_ignored[4m])
          unless on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_folded[4m])
        # While a system is being installed, its kinds arrive over a few rounds of discovery.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: It cannot be told whether an object is in effect.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ if $labels.exported_namespace }}{{ $labels.exported_namespace }}/{{ else if $labels.namespace }}{{ range query (printf "convergence:enforced_namespace{namespace=%q}" $labels.namespace) }}{{ else }}{{ $labels.namespace }}/{{ end }}{{ end }}{{ $labels.name }} cannot be judged
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#convergencestatusunknown
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The objects that have failed, or that are the cause of one that has. Some rules say that a
      # first start may look so for a while.
      - record: convergence:other_failing:progress
        expr: |
          convergence:other_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name, system) (
            max_over_time(convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", state="failed"}[4m])
            or max_over_time(convergence_dependants{state="failed"}[4m])
          )
          unless on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", kind=~"(Deployment|StatefulSet|DaemonSet).apps", reason="ControllerDown"}[4m])
          unless on (cluster, kind, namespace, exported_namespace, name, system) (
            time() - convergence:unconverged:since + 900
            < on (cluster, kind, namespace, exported_namespace, name, system) max by (cluster, kind, namespace, exported_namespace, name, system) (
              convergence_normal_duration_seconds
              and on (cluster, kind, namespace, exported_namespace, name, system) convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", state="failed"}
            )
          )

      # This alert covers every kind that has none of its own. The last part keeps it while its
      # object is suspended, which mends nothing.
      - alert: ConvergenceObjectNotConverged
        expr: |
          (
            convergence:other_failing:progress
            unless on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_warning_only[4m])
          )
          or on (cluster, kind, namespace, exported_namespace, name, system) (
            convergence:other_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_suspended[4m])
            and on (cluster, kind, namespace, exported_namespace, name, system) ALERTS{alertstate="firing", alertname="ConvergenceObjectNotConverged", severity="critical"}
          )
        # Most operators retry, so this is time for a passing fault to heal.
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: An object is not in effect.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ if $labels.exported_namespace }}{{ $labels.exported_namespace }}/{{ else if $labels.namespace }}{{ range query (printf "convergence:enforced_namespace{namespace=%q}" $labels.namespace) }}{{ else }}{{ $labels.namespace }}/{{ end }}{{ end }}{{ $labels.name }} is not converged
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#convergenceobjectnotconverged
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # When each object that ConvergenceObjectNotConverged is about last advanced. The alert fires
      # 1h after that.
      - record: convergence:object_not_converged:since
        expr: |
          (
            (
              convergence:object_not_converged:since
              unless on (cluster, kind, namespace, exported_namespace, name, system) (
                max by (cluster, kind, namespace, exported_namespace, name, system) (convergence_progress_ratio{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet"})
                > max by (cluster, kind, namespace, exported_namespace, name, system) (max_over_time(convergence:other_unconverged:progress[30m] offset 1m))
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name, system) time() * group by (cluster, kind, namespace, exported_namespace, name, system) (convergence:other_unconverged:progress)
          )
          and on (cluster, kind, namespace, exported_namespace, name, system) convergence:other_unconverged:progress
          unless on (cluster, kind, namespace, exported_namespace, name, system) (
            convergence_state{system!~"gatekeeper|admission|seldon|kudo|kanister|mco", kind!~"Deployment|StatefulSet|DaemonSet", reason="Paused"}
            unless on (cluster, kind, namespace, exported_namespace, name, system) (
              max_over_time(convergence_suspended[4m])
              and on (cluster, kind, namespace, exported_namespace, name, system) ALERTS{alertstate="firing", alertname="ConvergenceObjectNotConverged", severity="warning"}
            )
          )
          unless on (cluster, kind, namespace, exported_namespace, name, system) ALERTS{alertstate="firing", alertname="ConvergenceObjectNotConverged", severity="critical"}
          unless on (cluster, kind, namespace, exported_namespace, name, system) ALERTS{alertstate="firing", alertname=~"ConvergenceStatusUnknown|ConvergenceControllerDown"}

      # A rule may say how long its kind can be under way. A failure is only a warning where the
      # rule was never tried on its running operator.
      - alert: ConvergenceObjectNotConverged
        expr: |
          convergence:other_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name, system) (
            (
              time() - convergence:object_not_converged:since >= 3300
              unless on (cluster, kind, namespace, exported_namespace, name, system) (
                max by (cluster, kind, namespace, exported_namespace, name, system) (last_over_time(convergence_normal_duration_seconds[55m]))
                unless on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_dependants{state=~"degraded|failed"}[4m])
              )
            )
            or (
              time() - convergence:object_not_converged:since + 300
              >= on (cluster, kind, namespace, exported_namespace, name, system) max by (cluster, kind, namespace, exported_namespace, name, system) (last_over_time(convergence_normal_duration_seconds[55m]))
            )
            or (
              convergence:other_failing:progress
              and on (cluster, kind, namespace, exported_namespace, name, system) convergence:other_failing:progress offset 10m
              and on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_warning_only[4m])
            )
          )
          or on (cluster, kind, namespace, exported_namespace, name, system) (
            convergence:other_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_suspended[4m])
            and on (cluster, kind, namespace, exported_namespace, name, system) ALERTS{alertstate="firing", alertname="ConvergenceObjectNotConverged", severity="warning"}
          )
        # Where nothing is known of an operator's pace, the delay is generous.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: An object is not in effect.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ if $labels.exported_namespace }}{{ $labels.exported_namespace }}/{{ else if $labels.namespace }}{{ range query (printf "convergence:enforced_namespace{namespace=%q}" $labels.namespace) }}{{ else }}{{ $labels.namespace }}/{{ end }}{{ end }}{{ $labels.name }} is not converged
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#convergenceobjectnotconverged
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # It ends by itself, an hour after the deletion.
      - alert: ConvergencePolicyDeleted
        expr: |
          group by (cluster, kind, namespace, exported_namespace, name, system) (
            (
              max_over_time(convergence_state{reason=~"Enforced|EnforcedByBinding|UnderEnforced|NotAudited|Partly.+|ParamPartlyMissing", system="admission", kind=~"ValidatingAdmissionPolicy(Binding)?"}[10m] offset 1h)
              unless on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_admission_binding_info{action!="deny"}[10m] offset 1h)
              and on (cluster, job, system, kind) convergence_objects
            )
            or (
              max_over_time(convergence_state{reason=~"Enforced|EnforcedByBinding|UnderEnforced|NotAudited|Partly.+|ParamPartlyMissing", system="gatekeeper"}[10m] offset 1h)
              and on (cluster, kind, namespace, exported_namespace, name) (
                max_over_time(convergence_gatekeeper_constraint_info{admission_action="deny"}[10m] offset 1h)
                or max_over_time(convergence_gatekeeper_constraint_info{enforcement_action="scoped", admission_action="none"}[10m] offset 1h)
              )
              and on (cluster, job, system) convergence_objects
            )
          )
          unless on (cluster, kind, namespace, exported_namespace, name, system) max_over_time(convergence_state[4m])
          unless on (cluster, system) min_over_time(convergence_watch_up{group=~"admissionregistration.k8s.io|constraints.gatekeeper.sh"}[4m]) == 0
          unless on (cluster) min_over_time(convergence_discovery_up[4m]) == 0
        # Some installers delete a policy and make it again.
        for: 5m
        labels:
          severity: info
        annotations:
          summary: A policy that denied requests an hour ago is gone.
          description: >-
            {{ $labels.kind }} {{ $labels.name }} of {{ $labels.system }} denied requests an hour ago. It has been deleted, and now denies 0.
          runbook_url: docs/runbooks.md#convergencepolicydeleted
          dashboard_url: /d/convergence-{{ or $labels.system "overview" }}{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}
