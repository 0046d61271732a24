# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: serving.kserve.io}]}

- apiVersion: serving.kserve.io/v1beta1
  kind: InferenceServiceList
  items:
    - metadata: {name: serving, namespace: a, generation: 5}
      expect: converged Ready
      status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}, {type: Stopped, status: "False"}]}
    - metadata: {name: old-model, namespace: a}
      expect: degraded LoadFailed
      status: {modelStatus: {transitionStatus: BlockedByFailedLoad}, conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: no-runtime, namespace: a}
      expect: failed LoadFailed
      status: {modelStatus: {transitionStatus: InvalidSpec, lastFailureInfo: {reason: NoSupportingRuntime}}, conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: loading, namespace: a}
      expect: progressing Loading
      status: {modelStatus: {transitionStatus: InProgress}, conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: no-ingress, namespace: a}
      expect: degraded NotReady
      status: {conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: stopped, namespace: a}
      expect: progressing Paused
      status: {conditions: [{type: Ready, status: "False", reason: Stopped}, {type: Stopped, status: "True"}]}
