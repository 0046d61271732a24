# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: argoproj.io}]}

- apiVersion: argoproj.io/v1alpha1
  kind: RolloutList
  items:
    - metadata: {name: healthy, namespace: a}
      expect: converged Healthy
      status: {phase: Healthy, availableReplicas: 1}
    - metadata: {name: restarts-later, namespace: a}
      expect: converged Healthy
      spec: {restartAt: "2026-09-01T00:00:00Z"}
      status: {phase: Progressing, availableReplicas: 1, conditions: [{type: Healthy, status: "True"}]}
    - metadata: {name: edited, namespace: a, generation: 3}
      expect: progressing StatusStale
      status: {phase: Healthy, observedGeneration: "2"}
    - metadata: {name: workload-edited, namespace: a, annotations: {rollout.argoproj.io/workload-generation: "3"}}
      expect: progressing StatusStale
      spec: {workloadRef: {name: web}}
      status: {phase: Healthy, workloadObservedGeneration: "2"}
    - metadata: {name: paused-and-down, namespace: a}
      expect: failed Unavailable
      spec: {paused: true}
      status: {phase: Paused, conditions: [{type: Healthy, status: "False"}]}
    - metadata: {name: aborted, namespace: a}
      expect: degraded RolloutFailed
      status: {phase: Degraded, availableReplicas: 1}
    - metadata: {name: over-quota, namespace: a}
      expect: degraded PodsRefused
      status: {phase: Progressing, availableReplicas: 1, conditions: [{type: ReplicaFailure, status: "True"}]}
    - metadata: {name: undecided, namespace: a}
      expect: degraded Inconclusive
      status: {phase: Paused, availableReplicas: 1, pauseConditions: [{reason: InconclusiveAnalysisRun}]}
    - metadata: {name: canary-crashes, namespace: a}
      expect: degraded PodsUnavailable
      spec: {strategy: {canary: {}}}
      status: {phase: Paused, replicas: 2, availableReplicas: 1}
    - metadata: {name: preview, namespace: a}
      expect: progressing Paused
      spec: {strategy: {blueGreen: {}}}
      status: {phase: Paused, replicas: 2, availableReplicas: 1}
    - metadata: {name: updating, namespace: a}
      expect: progressing RollingOut
      status: {phase: Progressing, availableReplicas: 1, conditions: [{type: Healthy, status: "False"}]}

- apiVersion: argoproj.io/v1alpha1
  kind: AnalysisRunList
  items:
    - metadata: {name: alone, namespace: a}
      expect: failed AnalysisFailed
      status: {phase: Error}
    - metadata: {name: owned, namespace: a, ownerReferences: [{kind: Rollout, name: undecided}]}
      expect: degraded Inconclusive superseded
      status: {phase: Inconclusive}
    - metadata: {name: measuring, namespace: a}
      expect: progressing Paused
      status: {phase: Running}
    - metadata: {name: passed, namespace: a}
      expect: converged Successful
      status: {phase: Successful}
