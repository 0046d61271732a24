operator:
  title: Argo Rollouts
  version: v1.9.1
  run: true
  namespaces: [argo-rollouts]
  workloads:
    - name: controller
      selectors: ["app.kubernetes.io/name=argo-rollouts,app.kubernetes.io/component=rollouts-controller"]
  blindSpots: A deleted Service can go unseen for 15 minutes.

healthCheckExprs:
  - apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    suspended: false # A pause outlasts every pod, so faults come first.
    variables:
      phase: status.?phase.orValue('')
      wanted: spec.?replicas.orValue(1)
      available: status.?availableReplicas.orValue(0)
      isPaused: phase == 'Paused' || spec.?paused.orValue(false)
      steps: size(spec.?strategy.?canary.?steps.orValue([]))
      awaitsAnalysis: >-
        has(status.canary) && (has(status.canary.currentStepAnalysisRunStatus) || has(status.canary.currentExperiment))
        || has(status.blueGreen) && (has(status.blueGreen.prePromotionAnalysisRunStatus) || has(status.blueGreen.postPromotionAnalysisRunStatus))
    rows:
      - state: progressing
        reason: StatusStale
        when: >-
          has(spec.workloadRef) && has(status.workloadObservedGeneration) && status.workloadObservedGeneration
          != metadata.?annotations[?'rollout.argoproj.io/workload-generation'].orValue(status.workloadObservedGeneration)
        says: the status is about an earlier spec of its workload
      - {state: failed, reason: Unavailable, when: wanted > 0 && available == 0 && (phase == 'Degraded' || isFalse('Healthy')), says: none of its pods is available}
      - {state: degraded, reason: RolloutFailed, when: phase == 'Degraded', says: its update failed}
      - {state: degraded, reason: PodsRefused, when: isTrue('ReplicaFailure'), message: messageOf('ReplicaFailure')}
      - {state: degraded, reason: Inconclusive, when: "isPaused && status.?pauseConditions.orValue([]).exists(p, p.reason.startsWith('Inconclusive'))", says: its analysis was inconclusive}
      - state: degraded
        reason: PodsUnavailable
        when: isPaused && (isFalse('Available') || spec.?strategy.?canary.hasValue() && available < status.?replicas.orValue(0))
        says: it is paused, and short of pods
      - {state: progressing, reason: Paused, when: isPaused, says: it is paused}
      - {state: converged, reason: Healthy, when: phase == 'Healthy', says: it is healthy}
      - {state: converged, reason: Healthy, when: has(spec.restartAt) && isTrue('Healthy') && !passed(seconds(spec.restartAt)), says: "it is healthy, and will restart later"}
      - {state: progressing, reason: RollingOut, when: phase != '', says: it is rolling out}
    message: status.?message.orValue('')
    progress: >-
      state() == 'converged' ? 1.0
      : steps > 0 && status.?currentStepIndex.orValue(steps) < steps ? share(status.currentStepIndex, steps)
      : share(status.?updatedReplicas.orValue(0), wanted)
    normal: "awaitsAnalysis ? 6 * 3600 : 900"

  - apiVersion: argoproj.io/v1alpha1
    kinds: [AnalysisRun, Experiment]
    variables:
      phase: status.?phase.orValue('')
    rows:
      - {state: failed, reason: AnalysisFailed, when: "phase in ['Failed', 'Error']"}
      - {state: degraded, reason: Inconclusive, when: phase == 'Inconclusive'}
      - {state: progressing, reason: Paused, when: phase == 'Running', says: it measures for as long as it declares}
      - {state: converged, reason: Successful, when: phase == 'Successful'}
    message: status.?message.orValue('')
    # Its owner repeats the failure, and a revert or a promotion leaves the run behind for good.
    superseded: "state() in ['failed', 'degraded'] && metadata.?ownerReferences.orValue([]).exists(o, o.kind in ['Rollout', 'Experiment'])"
    normal: 15m

  - apiVersion: argoproj.io/v1alpha1
    kinds: [AnalysisTemplate, ClusterAnalysisTemplate]
    static: true
