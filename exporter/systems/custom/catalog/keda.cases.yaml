# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: keda.sh}]}

- apiVersion: keda.sh/v1alpha1
  kind: ScaledObjectList
  items:
    - metadata: {name: idle, namespace: a}
      expect: converged Ready
      status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False"}, {type: Paused, status: "Unknown"}]}
    - metadata: {name: no-target, namespace: a}
      expect: failed NotReady
      spec: {scaleTargetRef: {name: gone}}
      status: {conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: one-trigger, namespace: a}
      expect: degraded TriggerFailed
      status: {conditions: [{type: Ready, status: "Unknown", reason: PartialTriggerError}]}
    - metadata: {name: failing, namespace: a}
      expect: degraded TriggerFailed
      status: {health: {s0: {status: Failing}}, conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: falling-back, namespace: a}
      expect: degraded Fallback
      status: {conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "True"}]}
    - metadata: {name: no-metrics, namespace: a}
      expect: degraded AutoscalerInactive
      status: {conditions: [{type: Ready, status: "True"}, {type: HPAActive, status: "False", reason: FailedGetExternalMetric}]}
    - metadata: {name: paused, namespace: a}
      expect: progressing Paused
      status: {conditions: [{type: Ready, status: "True"}, {type: Paused, status: "True"}]}
