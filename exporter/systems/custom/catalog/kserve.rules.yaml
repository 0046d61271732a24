operator:
  title: KServe
  version: v0.20.0
  run: false
  namespaces: [kserve, kubeflow]
  workloads:
    - {name: controller, selectors: [control-plane=kserve-controller-manager]}
  blindSpots: Its observedGeneration is a child's, so an edit that has not been seen looks well.

healthCheckExprs:
  - apiVersion: serving.kserve.io/v1beta1
    kind: InferenceService
    checkGeneration: false
    suspended: isTrue('Stopped')
    variables:
      transition: status.?modelStatus.?transitionStatus.orValue('')
      isBlocked: transition in ['BlockedByFailedLoad', 'InvalidSpec']
      failure: "[status.modelStatus.?lastFailureInfo.?reason.orValue(transition), status.modelStatus.?lastFailureInfo.?message.orValue('')]"
      runtime: spec.?predictor.?model.?runtime.orValue('')
    rows:
      - {state: degraded, reason: LoadFailed, when: isBlocked && isTrue('Ready'), says: "its new model cannot be loaded, and the old one still serves", message: failure}
      - {state: failed, reason: LoadFailed, when: isBlocked, says: its model cannot be loaded, message: failure}
      - {state: progressing, reason: Loading, when: transition == 'InProgress', says: its model is being loaded}
      - {state: degraded, reason: NotReady, when: isFalse('Ready')}
      - {state: converged, reason: Ready, when: isTrue('Ready')}
    needs: ref('ServingRuntime', metadata.namespace, runtime) + ref('ClusterServingRuntime', '', runtime)
    normal: "transition == 'InProgress' ? 3600 : 600"

  - apiVersion: serving.kserve.io/v1alpha1
    kinds: [ServingRuntime, ClusterServingRuntime]
    static: true
