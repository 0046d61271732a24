# Turns one stuck replica with 200 policies into one notification, which names the replica.
route:
  receiver: on-call
  # Never by an object's name: the objects that share a cause then share a notification.
  group_by: [cluster, alertname, gatekeeper_pod]
  # Lets an alert that names the cause arrive before its consequences are sent.
  group_wait: 1m
  group_interval: 5m
  repeat_interval: 4h
  routes:
    # These say that something was not checked or was deleted, which should wake nobody.
    - matchers: [severity="info"]
      receiver: nobody

templates: [../alerts/notification.tmpl]

receivers:
  - name: on-call
    webhook_configs:
      - url: http://127.0.0.1:5001/ # put your own pager here
        send_resolved: true
    # Any receiver can use the templates. For plain text, take "convergence.text".
    # slack_configs:
    #   - api_url_file: slack-url.txt
    #     title: '{{ template "convergence.title" . }}'
    #     text: '{{ template "convergence.slack.text" . }}'
    #     send_resolved: true
  - name: nobody

inhibit_rules:
  # A replica that is behind explains the policies that it lacks, but none that every replica
  # lacks. A warning never hides a critical alert.
  - source_matchers: [alertname="GatekeeperReplicaBehind", severity="critical"]
    target_matchers: [alertname="GatekeeperUnderEnforced", enforced_by!="none"]
    equal: [cluster]
  - source_matchers: [alertname="GatekeeperReplicaBehind"]
    target_matchers: [alertname="GatekeeperUnderEnforced", enforced_by!="none", severity="warning"]
    equal: [cluster]

  - source_matchers: [alertname=~"GatekeeperWebhookDown|GatekeeperWebhookUnreachable"]
    target_matchers: [alertname="GatekeeperWebhookFailingOpen"]
    equal: [cluster]
  - source_matchers: [alertname=~"GatekeeperWebhookDown|GatekeeperWebhookUnreachable"]
    target_matchers: [alertname=~"AdmissionWebhookUnreachable|AdmissionWebhookFailingClosed", name=~".*gatekeeper.*"]
    equal: [cluster]
  - source_matchers: [alertname="GatekeeperReplicaBehind"]
    target_matchers: [alertname="GatekeeperReplicaStale"]
    equal: [cluster, gatekeeper_pod]
  - source_matchers: [alertname="GatekeeperAuditDown"]
    target_matchers: [alertname="GatekeeperAuditStale"]
    equal: [cluster]
  - source_matchers: [alertname="MachineConfigNodeStuck"]
    target_matchers: [alertname="MachineConfigPoolStalled"]
    equal: [cluster]

  # A dead operator explains whatever of its system has stopped advancing. One that serves its own
  # namespace, as a scheduler does, may be any tenant's, so it explains nothing elsewhere.
  - source_matchers: [alertname=~"ConvergenceControllerDown|ConvergenceControllerMissing", severity="critical", system="seldon", serves!="namespace"]
    target_matchers: [alertname=~"SeldonRolloutStuck|SeldonServerNotReady"]
    equal: [cluster]
  - source_matchers: [alertname="ConvergenceControllerDown", system="seldon"]
    target_matchers: [alertname=~"SeldonRolloutStuck|SeldonServerNotReady"]
    equal: [cluster, namespace, exported_namespace]
  - source_matchers: [alertname=~"ConvergenceControllerDown|ConvergenceControllerMissing", severity="critical", system="kudo"]
    target_matchers: [alertname="KudoPlanStuck"]
    equal: [cluster]
  - source_matchers: [alertname=~"ConvergenceControllerDown|ConvergenceControllerMissing", severity="critical", system="kanister"]
    target_matchers: [alertname="KanisterActionSetStalled"]
    equal: [cluster, namespace, exported_namespace]
  - source_matchers: [alertname=~"ConvergenceControllerDown|ConvergenceControllerMissing", severity="critical", system="mco"]
    target_matchers: [alertname=~"MachineConfigNodeStuck|MachineConfigPoolStalled"]
    equal: [cluster]
  - source_matchers: [alertname="ConvergenceControllerDown", system="gatekeeper"]
    target_matchers: [alertname=~"GatekeeperAuditDown|GatekeeperAuditStale"]
    equal: [cluster]
  - source_matchers: [alertname="GatekeeperWebhookDown"]
    target_matchers: [alertname=~"ConvergenceControllerDown|ConvergenceControllerMissing", system="gatekeeper"]
    equal: [cluster]

  # A resource that cannot be read explains the objects that cannot be judged without it.
  - source_matchers: [alertname="ConvergenceWatchDown", severity="critical"]
    target_matchers: [alertname="ConvergenceStatusUnknown"]
    equal: [cluster, system]
  - source_matchers: [alertname="ConvergenceExporterAbsent"]
    target_matchers: [alertname="ConvergenceSystemVanished"]
    equal: [cluster]
