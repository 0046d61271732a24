# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: serving.knative.dev}]}

- apiVersion: serving.knative.dev/v1
  kind: ServiceList
  items:
    - metadata: {name: web, namespace: a}
      expect: degraded UpdateFailed under Revision/web-3
      status: {latestReadyRevisionName: web-2, latestCreatedRevisionName: web-3, conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: never, namespace: a}
      expect: failed NotReady
      status: {conditions: [{type: Ready, status: "False"}]}

- apiVersion: serving.knative.dev/v1
  kind: RevisionList
  items:
    - metadata: {name: web-1, namespace: a, labels: {serving.knative.dev/configuration: web, serving.knative.dev/configurationGeneration: "1", serving.knative.dev/routingState: reserve}}
      expect: failed NotReady superseded
      status: {conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: web-2, namespace: a, labels: {serving.knative.dev/configuration: web, serving.knative.dev/configurationGeneration: "2", serving.knative.dev/routingState: active}}
      expect: converged Ready
      status: {desiredReplicas: 0, conditions: [{type: Ready, status: "True"}, {type: Active, status: "False", reason: NoTraffic}]}
    - metadata: {name: web-3, namespace: a, labels: {serving.knative.dev/configuration: web, serving.knative.dev/configurationGeneration: "3", serving.knative.dev/routingState: reserve}}
      expect: failed NotReady
      status: {conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: crashed, namespace: a}
      expect: progressing PodsUnavailable
      status: {desiredReplicas: 1, actualReplicas: 0, conditions: [{type: Ready, status: "True"}]}
