# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: monitoring.coreos.com}]}

- apiVersion: monitoring.coreos.com/v1
  kind: PrometheusList
  items:
    - metadata: {name: running, namespace: m}
      expect: converged Available
      status: {availableReplicas: 1, updatedReplicas: 1, conditions: [{type: Available, status: "True"}, {type: Reconciled, status: "True"}]}
    - metadata: {name: down, namespace: m}
      expect: failed Unavailable
      status: {conditions: [{type: Available, status: "False"}, {type: Reconciled, status: "True"}]}
    - metadata: {name: bad-config, namespace: m}
      expect: degraded ReconcileError
      status: {availableReplicas: 1, conditions: [{type: Available, status: "True"}, {type: Reconciled, status: "False"}]}
    - metadata: {name: restarting, namespace: m}
      expect: degraded PodsUnavailable
      spec: {replicas: 2}
      status: {availableReplicas: 1, conditions: [{type: Available, status: Degraded}]}
    - metadata: {name: sharded, namespace: m}
      expect: progressing RollingOut
      spec: {shards: 2}
      status: {availableReplicas: 2, updatedReplicas: 1, conditions: [{type: Available, status: "True"}, {type: Reconciled, status: "True"}]}

- apiVersion: monitoring.coreos.com/v1
  kind: ServiceMonitorList
  items:
    - metadata: {name: no-bindings, namespace: m}
      expect: converged Exists
    - metadata: {name: refused, namespace: m}
      expect: failed Rejected
      status: {bindings: [{conditions: [{type: Accepted, status: "False"}]}]}
    - metadata: {name: half, namespace: m}
      expect: degraded Rejected
      status: {bindings: [{conditions: [{type: Accepted, status: "False"}]}, {conditions: [{type: Accepted, status: "True"}]}]}
    - metadata: {name: mended, namespace: m, generation: 2}
      expect: converged Exists
      status: {bindings: [{conditions: [{type: Accepted, status: "False", observedGeneration: 1}]}]}
