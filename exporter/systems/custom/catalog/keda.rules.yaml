operator:
  title: KEDA
  version: v2.20.2
  run: false
  namespaces: [keda, openshift-keda, kube-system]
  workloads:
    - {name: operator, selectors: [app.kubernetes.io/name=keda-operator]}
  blindSpots: Its status names no generation, so an edit that has not been seen looks well.

healthCheckExprs:
  - apiVersion: keda.sh/v1alpha1
    kinds: [ScaledObject, ScaledJob]
    suspended: isTrue('Paused')
    variables:
      health: status.?health.orValue({})
      failing: health.filter(name, health[name].?status.orValue('') == 'Failing')
    rows:
      - {state: failed, reason: NotReady, when: isFalse('Ready')}
      - {state: degraded, reason: TriggerFailed, when: isUnknown('Ready') && reasonOf('Ready') == 'PartialTriggerError'}
      - {state: degraded, reason: TriggerFailed, when: size(failing) > 0, says: some of its triggers fail, message: failing}
      - {state: degraded, reason: Fallback, when: isTrue('Fallback')}
      - {state: degraded, reason: AutoscalerInactive, when: isFalse('HPAActive') && reasonOf('HPAActive') != 'ScalingDisabled'}
      - {state: converged, reason: Ready, when: isTrue('Ready')}
    needs: >-
      ref(spec.?scaleTargetRef.?kind.orValue('Deployment') + '.' + spec.?scaleTargetRef.?apiVersion.orValue('apps/v1').split('/')[0],
          metadata.namespace, spec.?scaleTargetRef.?name.orValue(''))
    normal: 2m

  - apiVersion: keda.sh/v1alpha1
    kinds: [TriggerAuthentication, ClusterTriggerAuthentication]
    static: true
