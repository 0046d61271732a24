# Made by `make generate` from tools/generate/alerts/. See docs/alerts.md.
groups:
  - name: convergence-gatekeeper
    rules:
      # Exporters whose replica counts are stale, which ConvergenceWatchDown reports. The window
      # keeps a brief drop from clearing alerts, and is shorter than any delay below.
      - record: convergence:gatekeeper_pods_stale
        expr: |
          max by (cluster, job, instance) (
            max_over_time(convergence_watch_up{system="gatekeeper", resource="pods"}[4m])
          ) == 0

      # Clusters whose exporters have all just stopped reporting. No rule here reads it, but users'
      # own may.
      - record: convergence:gatekeeper_restarting
        expr: |
          group by (cluster) (max_over_time(convergence_objects{system="gatekeeper"}[4m]))
          unless on (cluster) convergence_objects{system="gatekeeper"}

      # Policies that are neither converged nor ignored, with the labels of --object-label. The last
      # part keeps the series while its exporter restarts.
      - record: convergence:gatekeeper_unconverged
        expr: |
          (
            (
              topk by (cluster, kind, namespace, exported_namespace, name) (1, max without (job, instance, pod, container, endpoint, service, node, pod_template_hash, prometheus_replica, system) (convergence_labels{system="gatekeeper"}))
              or on (cluster, kind, namespace, exported_namespace, name) group by (cluster, kind, namespace, exported_namespace, name) (convergence_state{system="gatekeeper", state!="converged", reason!="NotChecked"})
            )
            and on (cluster, kind, namespace, exported_namespace, name) (
              convergence_state{system="gatekeeper", kind!~"Deployment|StatefulSet|DaemonSet", state!="converged", reason!="NotChecked"}
              unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
            )
            unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
          )
          or on (cluster, kind, namespace, exported_namespace, name) (
            convergence:gatekeeper_unconverged
            and on (cluster, kind, namespace, exported_namespace, name) (
              max_over_time(convergence_state{system="gatekeeper", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{state="converged"}
            )
          )

      # Policies that some or all admission replicas lack. With --gatekeeper.audit-only no webhook
      # alert reports a policy with no Ready replica, so it counts here.
      - record: convergence:gatekeeper_under_enforced
        expr: |
          convergence:gatekeeper_unconverged
          and on (cluster, kind, namespace, exported_namespace, name) (
            max_over_time(convergence_state{system="gatekeeper", reason=~"UnderEnforced|NotLoaded|TemplateNotCurrent|Terminating|TemplateMissing|FeatureDisabled|NoConstraintKind|BindingPending|NoBinding", kind!="SyncSet"}[4m])
            or (
              max_over_time(convergence_state{system="gatekeeper", reason=~"NoReadyReplicas"}[4m])
              unless on (cluster) max_over_time(convergence_gatekeeper_ready_replicas{role="webhook"}[4m])
            )
          )

      # Constraints that would not have denied a request anyway.
      - record: convergence:gatekeeper_lenient
        expr: |
          group by (cluster, kind, namespace, exported_namespace, name) (
            max_over_time(convergence_gatekeeper_constraint_info{admission_action!="deny"}[4m])
          )
          unless on (cluster, kind, namespace, exported_namespace, name) convergence_gatekeeper_constraint_info{admission_action="deny"}

      # Each policy that one replica lacks while another has it. It reads no record above, so that
      # its alert is never later than the policies' own.
      - record: convergence:gatekeeper_replica_gaps
        expr: |
          group by (cluster, kind, namespace, exported_namespace, name, gatekeeper_pod) (
            convergence_gatekeeper_replica_enforcing{role!="audit"} == 0
            and ignoring (gatekeeper_pod) convergence_gatekeeper_enforcing_replicas > 0
            unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
          )
          and on (cluster, kind, namespace, exported_namespace, name) convergence_state{system="gatekeeper", reason=~"UnderEnforced|NotLoaded|TemplateNotCurrent"}
          unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
          or on (cluster, kind, namespace, exported_namespace, name, gatekeeper_pod) (
            convergence:gatekeeper_replica_gaps
            and on (cluster, kind, namespace, exported_namespace, name) (
              max_over_time(convergence_state{system="gatekeeper", state!="converged", reason!="NotChecked"}[4m])
              unless on (cluster, job, instance, system) convergence_objects
              unless on (cluster, kind, namespace, exported_namespace, name) convergence_state{state="converged"}
            )
          )

      # Webhooks that are registered and have Ready pods, and still get no requests.
      - record: convergence:gatekeeper_unreachable
        expr: |
          group by (cluster, role) (
            (
              last_over_time(convergence_gatekeeper_webhook_reachable[4m]) == 0
              or label_replace(last_over_time(convergence_gatekeeper_probe_success[4m]) == 0, "role", "webhook", "", "")
            )
            unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
          )
          unless on (cluster, role) (
            max by (cluster, role) (
              last_over_time(convergence_gatekeeper_ready_replicas[4m])
              unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
            ) == 0
          )
          unless on (cluster, role) max by (cluster, role) (last_over_time(convergence_gatekeeper_webhook_registered[4m])) == 0

      - alert: GatekeeperPolicyRejected
        expr: |
          convergence:gatekeeper_unconverged
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="gatekeeper", reason=~"Rejected|Conflict|UnknownAction"}[4m])
          unless on (cluster, kind, namespace, exported_namespace, name) convergence:gatekeeper_lenient
        # It never heals by itself. This is time for its author to see the error and correct it.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Gatekeeper refuses a policy, for an error or a conflict.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }}/{{ $labels.name }} is refused
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}
            {{- range query (printf "max by (role) (convergence_gatekeeper_expected_replicas{%s,role!='audit'})" $it) }}: 0 of {{ .Value }} {{ .Labels.role }} replicas enforce it as written{{ end }}.
            An earlier version may still run.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#gatekeeperpolicyrejected
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: GatekeeperPolicyRejected
        expr: |
          convergence:gatekeeper_unconverged
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="gatekeeper", reason=~"Rejected|Conflict|UnknownAction"}[4m])
          and on (cluster, kind, namespace, exported_namespace, name) convergence:gatekeeper_lenient
        # It never heals by itself. This is time for its author to see the error and correct it.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Gatekeeper refuses a policy, for an error or a conflict.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }}/{{ $labels.name }} is refused
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}
            {{- range query (printf "max by (role) (convergence_gatekeeper_expected_replicas{%s,role!='audit'})" $it) }}: 0 of {{ .Value }} {{ .Labels.role }} replicas enforce it as written{{ end }}.
            An earlier version may still run.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#gatekeeperpolicyrejected
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The label enforced_by marks a policy that no stuck replica explains. The alert about a
      # rejected template stands for its constraints too.
      - alert: GatekeeperUnderEnforced
        expr: |
          (
            (
              convergence:gatekeeper_under_enforced
              and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence:gatekeeper_replica_gaps[4m])
            )
            or on (cluster, kind, namespace, exported_namespace, name) label_replace(convergence:gatekeeper_under_enforced, "enforced_by", "none", "", "")
          )
          unless on (cluster, kind, namespace, exported_namespace, name) (
            max_over_time(convergence_gatekeeper_template_rejected[4m])
            and on (cluster, template) label_replace(
              ALERTS{alertname="GatekeeperPolicyRejected", kind="ConstraintTemplate"},
              "template", "$1", "name", "(.*)"
            )
          )
          unless on (cluster, kind, namespace, exported_namespace, name) convergence:gatekeeper_lenient
        # A new policy reaches every replica in about a second, so five minutes is no rollout.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A Gatekeeper policy is not enforced by every replica.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }}/{{ $labels.name }} is not fully enforced
            {{- range query (printf "max by (role) (convergence_gatekeeper_expected_replicas{%s,role!='audit'} or on () convergence_gatekeeper_expected_replicas{%s})" $it $it) }}:
            {{ range query (printf "min(convergence_gatekeeper_enforcing_replicas{%s,role=%q})" $it .Labels.role) }}{{ .Value }}{{ end }}
            of {{ .Value }} {{ .Labels.role }} replicas enforce it{{ end }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "group by (gatekeeper_pod) (convergence_gatekeeper_replica_enforcing{%s} == 0) and on () convergence_state{%s,reason=~'UnderEnforced|NotLoaded|TemplateNotCurrent'}" $it $it) | sortByLabel "gatekeeper_pod" }} {{ .Labels.gatekeeper_pod }} does not.{{ end }}
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#gatekeeperunderenforced
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The label enforced_by marks a policy that no stuck replica explains. The alert about a
      # rejected template stands for its constraints too.
      - alert: GatekeeperUnderEnforced
        expr: |
          (
            (
              convergence:gatekeeper_under_enforced
              and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence:gatekeeper_replica_gaps[4m])
            )
            or on (cluster, kind, namespace, exported_namespace, name) label_replace(convergence:gatekeeper_under_enforced, "enforced_by", "none", "", "")
          )
          unless on (cluster, kind, namespace, exported_namespace, name) (
            max_over_time(convergence_gatekeeper_template_rejected[4m])
            and on (cluster, template) label_replace(
              ALERTS{alertname="GatekeeperPolicyRejected", kind="ConstraintTemplate"},
              "template", "$1", "name", "(.*)"
            )
          )
          and on (cluster, kind, namespace, exported_namespace, name) convergence:gatekeeper_lenient
        # A new policy reaches every replica in about a second, so five minutes is no rollout.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A Gatekeeper policy is not enforced by every replica.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }}/{{ $labels.name }} is not fully enforced
            {{- range query (printf "max by (role) (convergence_gatekeeper_expected_replicas{%s,role!='audit'} or on () convergence_gatekeeper_expected_replicas{%s})" $it $it) }}:
            {{ range query (printf "min(convergence_gatekeeper_enforcing_replicas{%s,role=%q})" $it .Labels.role) }}{{ .Value }}{{ end }}
            of {{ .Value }} {{ .Labels.role }} replicas enforce it{{ end }}
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            {{- range query (printf "group by (gatekeeper_pod) (convergence_gatekeeper_replica_enforcing{%s} == 0) and on () convergence_state{%s,reason=~'UnderEnforced|NotLoaded|TemplateNotCurrent'}" $it $it) | sortByLabel "gatekeeper_pod" }} {{ .Labels.gatekeeper_pod }} does not.{{ end }}
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#gatekeeperunderenforced
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: GatekeeperPolicyIneffective
        expr: |
          convergence:gatekeeper_unconverged
          and on (cluster, kind, namespace, exported_namespace, name) (
            max_over_time(convergence_state{system="gatekeeper", reason=~"Ignored|StaleBinding|PartlySynced|Overridden|MatchesNothing|NotCovered|DataNotSynced|ProviderMissing|PartlyCovered|PartlyMatches"}[4m])
            or max_over_time(convergence_state{system="gatekeeper", reason=~"Terminating", kind="SyncSet"}[4m])
          )
        # A policy may be applied some minutes before the SyncSet or Provider that it needs.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A Gatekeeper policy is loaded, but does not do what it says.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }}/{{ $labels.name }} does not have the effect that it declares
            {{- range query (printf "group by (reason) (convergence_state{%s})" $it) }} ({{ .Labels.reason }}){{ end }}.
            The status page names the cause and the fix.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#gatekeeperpolicyineffective
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # With no audit pod at all, GatekeeperAuditDown stands for every policy.
      - alert: GatekeeperNotAudited
        expr: |
          convergence:gatekeeper_unconverged
          and on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="gatekeeper", reason=~"NotAudited"}[4m])
          unless on (cluster) max by (cluster) (
            last_over_time(convergence_gatekeeper_ready_replicas{role="audit"}[4m])
            unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
          ) == 0
        # The audit pod loads a policy as quickly as the webhooks do.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A Gatekeeper policy is enforced at admission, but not audited.
          description: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{ $labels.kind }}/{{ $labels.name }} is not fully audited
            {{- range query (printf "min(convergence_gatekeeper_enforcing_replicas{%s,role='audit'})" $it) }}: {{ .Value }}{{ end }}
            {{- range query (printf "max(convergence_gatekeeper_expected_replicas{%s,role='audit'})" $it) }} of {{ .Value }} audit replicas hold it{{ end }}.
            {{- range query (printf "sum(max by (state) (convergence_dependants{%s}))" $it) }} It is the cause of {{ .Value }} more.{{ end }}
          reason: >-
            {{ $it := printf "cluster=%q,kind=%q,namespace=%q,exported_namespace=%q,name=%q" (or $labels.cluster "") (or $labels.kind "") (or $labels.namespace "") (or $labels.exported_namespace "") (or $labels.name "") -}}
            {{- range query (printf "topk(1, group by (reason) (convergence_state{%s,state!='converged'}))" $it) }}{{ .Labels.reason | reReplaceAll "([a-z])([A-Z])" "$1 $2" | toLower }}{{ end }}
          runbook_url: docs/runbooks.md#gatekeepernotaudited
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The last part keeps it until the alerts that it inhibits have ended too.
      - alert: GatekeeperReplicaBehind
        expr: |
          count by (cluster, gatekeeper_pod) (convergence:gatekeeper_replica_gaps)
          and on (cluster, gatekeeper_pod) (
            convergence:gatekeeper_replica_gaps
            unless on (cluster, kind, namespace, exported_namespace, name) convergence:gatekeeper_lenient
          )
          or on (cluster, gatekeeper_pod) (
            count by (cluster, gatekeeper_pod) (
              max_over_time(convergence:gatekeeper_replica_gaps[4m])
              and on (cluster, kind, namespace, exported_namespace, name) convergence:gatekeeper_under_enforced
              unless on (cluster, kind, namespace, exported_namespace, name) (
                convergence_state{system="gatekeeper", reason=~"UnderEnforced|NotLoaded|TemplateNotCurrent|Terminating|TemplateMissing|FeatureDisabled|NoConstraintKind|BindingPending|NoBinding"}
                unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
                unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
              )
            )
            and on (cluster, gatekeeper_pod) ALERTS{alertstate="firing", alertname="GatekeeperReplicaBehind", severity="critical"}
          )
        # It fires no later than GatekeeperUnderEnforced, so that it can inhibit that alert.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A Gatekeeper replica answers requests without policies that others have.
          description: >-
            {{ $it := printf "cluster=%q,gatekeeper_pod=%q" (or $labels.cluster "") (or $labels.gatekeeper_pod "") -}}
            {{ $labels.gatekeeper_pod }} is Ready, but does not enforce {{ $value }} of
            {{- range query (printf "count(group by (kind, namespace, name) (convergence_gatekeeper_replica_enforcing{%s}))" $it) }} {{ .Value }}{{ else }} its{{ end }}
            policies.
          runbook_url: docs/runbooks.md#gatekeeperreplicabehind
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The last part keeps it until the alerts that it inhibits have ended too.
      - alert: GatekeeperReplicaBehind
        expr: |
          count by (cluster, gatekeeper_pod) (convergence:gatekeeper_replica_gaps)
          unless on (cluster, gatekeeper_pod) (
            convergence:gatekeeper_replica_gaps
            unless on (cluster, kind, namespace, exported_namespace, name) convergence:gatekeeper_lenient
          )
          or on (cluster, gatekeeper_pod) (
            count by (cluster, gatekeeper_pod) (
              max_over_time(convergence:gatekeeper_replica_gaps[4m])
              and on (cluster, kind, namespace, exported_namespace, name) convergence:gatekeeper_under_enforced
              unless on (cluster, kind, namespace, exported_namespace, name) (
                convergence_state{system="gatekeeper", reason=~"UnderEnforced|NotLoaded|TemplateNotCurrent|Terminating|TemplateMissing|FeatureDisabled|NoConstraintKind|BindingPending|NoBinding"}
                unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
                unless on (cluster, kind, namespace, exported_namespace, name) convergence_ignored
              )
            )
            and on (cluster, gatekeeper_pod) ALERTS{alertstate="firing", alertname="GatekeeperReplicaBehind", severity="warning"}
          )
        # It fires no later than GatekeeperUnderEnforced, so that it can inhibit that alert.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A Gatekeeper replica answers requests without policies that others have.
          description: >-
            {{ $it := printf "cluster=%q,gatekeeper_pod=%q" (or $labels.cluster "") (or $labels.gatekeeper_pod "") -}}
            {{ $labels.gatekeeper_pod }} is Ready, but does not enforce {{ $value }} of
            {{- range query (printf "count(group by (kind, namespace, name) (convergence_gatekeeper_replica_enforcing{%s}))" $it) }} {{ .Value }}{{ else }} its{{ end }}
            policies.
          runbook_url: docs/runbooks.md#gatekeeperreplicabehind
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The last part keeps it until the alerts that it inhibits have ended too.
      - alert: GatekeeperWebhookDown
        expr: |
          (
            count by (cluster, role) (
              group by (cluster, kind, namespace, exported_namespace, name, role) (
                last_over_time(convergence_gatekeeper_expected_replicas{role!="audit"}[4m])
                unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_ignored[4m])
                unless on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="gatekeeper", reason=~"EnforcedByBinding"}[4m])
              )
            )
            or 0 * count by (cluster, role) (
              group by (cluster, kind, namespace, exported_namespace, name, role) (
                last_over_time(convergence_gatekeeper_expected_replicas{role!="audit"}[4m])
                unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_ignored[4m])
              )
            )
          )
          and on (cluster, role) (
            max by (cluster, role) (
              last_over_time(convergence_gatekeeper_ready_replicas[4m])
              unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
            ) == 0
            or on (cluster, role) (
              min_over_time(convergence_gatekeeper_ready_replicas[6m]) == 0
              and on (cluster) (
                ALERTS{alertstate="firing", alertname="GatekeeperWebhookFailingOpen"}
                or ALERTS{alertstate="firing", alertname=~"AdmissionWebhook(Unreachable|FailingClosed)", name=~".*gatekeeper.*"}
                or ALERTS{alertstate="firing", alertname=~"ConvergenceController(Down|Missing)", system="gatekeeper"}
              )
              and on (cluster, role) ALERTS{alertstate="firing", alertname="GatekeeperWebhookDown"}
            )
          )
        # A lone replica is rescheduled, and loads its policies, within this time.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No Gatekeeper webhook replica is Ready.
          description: >-
            0 {{ $labels.role }} replicas are Ready, {{ if $value }}so none of its {{ $value }} policies is enforced{{ else }}and only bindings enforce its policies{{ end }}.
          runbook_url: docs/runbooks.md#gatekeeperwebhookdown
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: GatekeeperWebhookUnregistered
        expr: |
          (
            count by (cluster, role) (
              group by (cluster, kind, namespace, exported_namespace, name, role) (
                last_over_time(convergence_gatekeeper_expected_replicas{role!="audit"}[4m])
                unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_ignored[4m])
                unless on (cluster, kind, namespace, exported_namespace, name) max_over_time(convergence_state{system="gatekeeper", reason=~"EnforcedByBinding"}[4m])
              )
            )
            or 0 * count by (cluster, role) (
              group by (cluster, kind, namespace, exported_namespace, name, role) (
                last_over_time(convergence_gatekeeper_expected_replicas{role!="audit"}[4m])
                unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_ignored[4m])
              )
            )
          )
          and on (cluster, role) max by (cluster, role) (last_over_time(convergence_gatekeeper_webhook_registered[4m])) == 0
        # Some installers delete the configuration and make it again during an upgrade.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The API server is not configured to call Gatekeeper.
          description: >-
            The {{ $labels.role }} is not registered, {{ if $value }}so none of its {{ $value }} policies is enforced{{ else }}and only bindings enforce its policies{{ end }}.
          runbook_url: docs/runbooks.md#gatekeeperwebhookunregistered
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # The last part keeps it until the alerts that it inhibits have ended too.
      - alert: GatekeeperWebhookUnreachable
        expr: |
          group by (cluster) (
            convergence:gatekeeper_unreachable
            and on (cluster, role) count by (cluster, role) (
              group by (cluster, kind, namespace, exported_namespace, name, role) (
                last_over_time(convergence_gatekeeper_expected_replicas{role!="audit"}[4m])
                unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_ignored[4m])
              )
            )
          )
          or on (cluster) (
            group by (cluster) (max_over_time(convergence:gatekeeper_unreachable[6m]))
            and on (cluster) (
              ALERTS{alertstate="firing", alertname="GatekeeperWebhookFailingOpen"}
              or ALERTS{alertstate="firing", alertname=~"AdmissionWebhook(Unreachable|FailingClosed)", name=~".*gatekeeper.*"}
              or ALERTS{alertstate="firing", alertname=~"ConvergenceController(Down|Missing)", system="gatekeeper"}
            )
            and on (cluster) ALERTS{alertstate="firing", alertname="GatekeeperWebhookUnreachable"}
          )
        # Gatekeeper restores a CA bundle that an installer has removed within seconds.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The API server cannot reach Gatekeeper's pods.
          description: >-
            {{ $it := printf "cluster=%q" (or $labels.cluster "") -}}
            Gatekeeper's pods are Ready, but get no requests.
            {{- range query (printf "group by (role) (convergence:gatekeeper_unreachable{%s})" $it) | sortByLabel "role" }} The {{ .Labels.role }} cannot be reached.{{ end }}
          runbook_url: docs/runbooks.md#gatekeeperwebhookunreachable
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: GatekeeperWebhookCertificateExpiring
        expr: |
          min by (cluster) (last_over_time(convergence_gatekeeper_webhook_ca_expiry_timestamp_seconds[4m])) - time() > 0 < 7 * 86400
        # Renewal is due weeks earlier. This only waits for a new bundle that is on its way.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The CA bundle of a Gatekeeper webhook expires within a week.
          description: >-
            The API server will stop calling Gatekeeper in {{ $value | humanizeDuration }}, when its CA bundle expires.
          runbook_url: docs/runbooks.md#gatekeeperwebhookcertificateexpiring
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # While a watch is down, a new constraint would look like a deleted one. The last value counts
      # only while its exporter restarts, and not once the pod is gone.
      - alert: GatekeeperReplicaStale
        expr: |
          max by (cluster, gatekeeper_pod) (
            (
              last_over_time(convergence_gatekeeper_replica_deleted_policies[4m])
              unless on (cluster, job, instance) convergence_objects{system="gatekeeper"}
              or convergence_gatekeeper_replica_deleted_policies
            )
            unless on (cluster, job, instance) max_over_time(convergence_watch_up{system="gatekeeper"}[4m]) == 0
          ) > 0
        # A replica drops a deleted constraint in about a second.
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A Gatekeeper replica still enforces deleted constraints.
          description: >-
            {{ $labels.gatekeeper_pod }} is Ready, and the number of deleted constraints that it still enforces is {{ $value }}.
          runbook_url: docs/runbooks.md#gatekeeperreplicastale
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: GatekeeperWebhookFailingOpen
        expr: |
          sum by (cluster, name) (
            rate(apiserver_admission_webhook_fail_open_count{name=~".*gatekeeper.*"}[5m])
          ) > 0
        # This is twice the window, so that the one burst of a replaced replica is silent.
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: The API server cannot reach Gatekeeper, and admits requests unchecked.
          description: >-
            Calls to {{ $labels.name }} fail, and {{ $value | printf "%.3g" }} requests a second are let in unchecked.
          runbook_url: docs/runbooks.md#gatekeeperwebhookfailingopen
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      - alert: GatekeeperAuditDown
        expr: |
          max by (cluster) (
            last_over_time(convergence_gatekeeper_ready_replicas{role="audit"}[4m])
            unless on (cluster, job, instance) convergence:gatekeeper_pods_stale
          ) == 0
          and on (cluster) (
            last_over_time(convergence_gatekeeper_constraint_info[4m])
            unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_ignored[4m])
          )
        # There is one audit pod, so every node drain and upgrade leaves none for some minutes.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: No Gatekeeper audit pod is Ready.
          description: >-
            0 audit replicas are Ready, so violations that already exist are not found.
          runbook_url: docs/runbooks.md#gatekeeperauditdown
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}

      # An audit that has never finished leaves no timestamp. That gives the value 0.
      - alert: GatekeeperAuditStale
        expr: |
          time() - max by (cluster) (last_over_time(convergence_gatekeeper_audit_timestamp_seconds[4m])) > 3600
          or (
            0 * group by (cluster) (
              last_over_time(convergence_gatekeeper_constraint_info[4m])
              unless on (cluster, kind, namespace, exported_namespace, name) last_over_time(convergence_ignored[4m])
            )
            and on (cluster) last_over_time(convergence_gatekeeper_constraint_info[4m] offset 1h)
            unless on (cluster) last_over_time(convergence_gatekeeper_audit_timestamp_seconds[4m])
          )
        # Audits run each minute by default and can take many. This is time for one to finish.
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Gatekeeper's audit has not finished for over an hour.
          description: >-
            {{ if $value }}The newest audit result is {{ $value | humanizeDuration }} old.{{ else }}No constraint has an audit result yet.{{ end }}
          runbook_url: docs/runbooks.md#gatekeeperauditstale
          dashboard_url: /d/convergence-gatekeeper{{ with $labels.cluster }}?var-cluster={{ urlquery . }}{{ end }}
