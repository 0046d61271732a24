# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-mco
    rules:
      # The progress of each object that is not converged, ignored or folded, or 0 if it has none,
      # with the labels of --object-label. The last part keeps the series while its exporter
      # restarts, so that no alert's delay starts again.
      - record: convergence:mco_unconverged:progress
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica, system) (convergence_labels{system="mco", kind!~"Deployment|StatefulSet|DaemonSet"}))
              or on (cluster, kind, namespace, exported_namespace, name) group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            * on (cluster, kind, namespace, exported_namespace, name) group_left () (
              (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="mco", kind!~"Deployment|StatefulSet|DaemonSet"})
                and on (cluster, kind, namespace, exported_namespace, name) convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}
              )
              or 0 * group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"})
            )
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_folded
          )
          or on (cluster, kind, namespace, exported_namespace, name) (
            convergence:mco_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name) (
              max_over_time(convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{state="converged"}
            )
          )

      - alert: MachineConfigNodeDegraded
        expr: |
          convergence:mco_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", kind="MachineConfigNode", state=~"degraded|failed"}[4m])
        # Drain errors are routine while pods wait for their disruption budgets.
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A node cannot apply its machine config.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} is degraded
            {{- range query (printf "group by (step) (convergence_mco_node_step{%s})" $it) }} at step {{ .Labels.step }}{{ else }} with no step under way{{ end }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#machineconfignodedegraded
          dashboard_url: /d/convergence-mco{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # When each object that MachineConfigNodeStuck is about last advanced. The alert fires 1h
      # after that.
      - record: convergence:machine_config_node_stuck:since
        expr: |
          (
            (
              convergence:machine_config_node_stuck:since
              unless on (cluster, kind, namespace, exported_namespace, name) (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="mco", kind!~"Deployment|StatefulSet|DaemonSet"})
                > max by (cluster, kind, namespace, exported_namespace, name) (max_over_time(convergence:mco_unconverged:progress{kind="MachineConfigNode"}[30m] offset 1m))
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name) time() * group by (cluster, kind, namespace, exported_namespace, name) (convergence:mco_unconverged:progress{kind="MachineConfigNode"})
          )
          and on (cluster, kind, namespace, exported_namespace, name) convergence:mco_unconverged:progress{kind="MachineConfigNode"}
          unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"ConvergenceStatusUnknown"}

      - alert: MachineConfigNodeStuck
        expr: |
          convergence:mco_unconverged:progress{kind="MachineConfigNode"}
          and on (cluster, kind, namespace, exported_namespace, name) time() - convergence:machine_config_node_stuck:since >= 3300
        # A drain, or the reboot of a bare-metal host, can take half an hour.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A node's update has stopped advancing.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} has stayed at {{ $value | humanizePercentage }} of its update,
            {{- range query (printf "group by (step) (convergence_mco_node_step{%s})" $it) }} at step {{ .Labels.step }}{{ else }} with no step under way{{ end }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#machineconfignodestuck
          dashboard_url: /d/convergence-mco{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: MachineConfigPoolDegraded
        expr: |
          convergence:mco_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", kind="MachineConfigPool", state=~"degraded|failed"}[4m])
        # The controller retries, and a race at the start of an update heals within minutes.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A machine config pool is degraded.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} is degraded
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}
            {{- range query (printf "min(convergence_mco_pool_updated_machines{%s})" $it) }}: {{ .Value }}{{ end }}
            {{- range query (printf "max(convergence_mco_pool_machines{%s})" $it) }} of {{ .Value }} machines are updated{{ end }}
            {{- range query (printf "max(convergence_mco_pool_degraded_machines{%s})" $it) }}, {{ .Value }} degraded{{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#machineconfigpooldegraded
          dashboard_url: /d/convergence-mco{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # When each object that MachineConfigPoolStalled is about last advanced. The alert fires 3h
      # after that.
      - record: convergence:machine_config_pool_stalled:since
        expr: |
          (
            (
              convergence:machine_config_pool_stalled:since
              unless on (cluster, kind, namespace, exported_namespace, name) (
                max by (cluster, kind, namespace, exported_namespace, name) (convergence_progress_ratio{system="mco", kind!~"Deployment|StatefulSet|DaemonSet"})
                > max by (cluster, kind, namespace, exported_namespace, name) (max_over_time(convergence:mco_unconverged:progress{kind="MachineConfigPool"}[90m] offset 1m))
              )
            )
            or on (cluster, kind, namespace, exported_namespace, name) time() * group by (cluster, kind, namespace, exported_namespace, name) (convergence:mco_unconverged:progress{kind="MachineConfigPool"})
          )
          and on (cluster, kind, namespace, exported_namespace, name) convergence:mco_unconverged:progress{kind="MachineConfigPool"}
          unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", reason="Paused"}
          unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"MachineConfigPoolDegraded|ConvergenceStatusUnknown"}

      - alert: MachineConfigPoolStalled
        expr: |
          convergence:mco_unconverged:progress{kind="MachineConfigPool"}
          and on (cluster, kind, namespace, exported_namespace, name) time() - convergence:machine_config_pool_stalled:since >= 10500
        # It advances one node at a time, and a slow node takes over an hour.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A machine config pool's update has stopped advancing.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} has stopped advancing
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}
            {{- range query (printf "min(convergence_mco_pool_updated_machines{%s})" $it) }}: {{ .Value }}{{ end }}
            {{- range query (printf "max(convergence_mco_pool_machines{%s})" $it) }} of {{ .Value }} machines are updated{{ end }}
            {{- range query (printf "max(convergence_mco_pool_degraded_machines{%s})" $it) }}, {{ .Value }} degraded{{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#machineconfigpoolstalled
          dashboard_url: /d/convergence-mco{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # A config that only waits for its pool is left to that pool's alerts.
      - alert: MachineConfigNotInEffect
        expr: |
          convergence:mco_unconverged:progress
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", kind=~"MachineConfig|KubeletConfig|ContainerRuntimeConfig", reason=~"NoPool|RenderFailed|Rejected|NotDelivered|Overridden|NotObserved"}[4m])
        # A config and the pool or label that it needs are often applied some minutes apart.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A declared machine config does not reach its nodes.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} is not in effect
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}
            {{- range query (printf "min(convergence_mco_config_updated_nodes{%s})" $it) }}: {{ .Value }}{{ end }}
            {{- range query (printf "max(convergence_mco_config_nodes{%s})" $it) }} of {{ .Value }} nodes have it{{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#machineconfignotineffect
          dashboard_url: /d/convergence-mco{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # An upgrade shows no progress here, so it counts as stuck after two hours unless a pool is
      # updating.
      - alert: MachineConfigOperatorDegraded
        expr: |
          (
            convergence:mco_unconverged:progress
            and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", kind="ClusterOperator", state=~"degraded|failed"}[4m])
          )
          or (
            convergence:mco_unconverged:progress{kind="ClusterOperator"}
            and convergence:mco_unconverged:progress offset 2h
            unless on (cluster) (
              max_over_time(convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", kind="MachineConfigPool", reason="Updating"}[4m])
              unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"MachineConfigPoolStalled"}
            )
            unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"ConvergenceStatusUnknown"}
          )
        # The operator retries a task that fails.
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The machine-config ClusterOperator is degraded, unavailable or stuck.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} is not converged
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#machineconfigoperatordegraded
          dashboard_url: /d/convergence-mco{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: MachineConfigurationDegraded
        expr: |
          convergence:mco_unconverged:progress{kind="MachineConfiguration"}
          unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{system="mco", kind!~"Deployment|StatefulSet|DaemonSet", reason="NoStatus"}
          unless on (cluster, kind, namespace, exported_namespace, name) ALERTS{alertstate="firing", alertname=~"ConvergenceStatusUnknown"}
        # Boot images are updated within minutes, but an upgrade restarts the operator that does it.
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: The Machine Config Operator's own settings are not in effect.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }} {{ $labels.name }} is not converged
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#machineconfigurationdegraded
          dashboard_url: /d/convergence-mco{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}
