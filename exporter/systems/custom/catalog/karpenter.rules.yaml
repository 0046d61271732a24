operator:
  title: Karpenter
  version: v1.14.1
  run: false
  namespaces: [kube-system, karpenter]
  workloads:
    - {name: controller, selectors: [app.kubernetes.io/name=karpenter]}
  blindSpots: A NodeClaim that fails is deleted within 15 minutes, so only its pool can alert.

healthCheckExprs:
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    variables:
      class: spec.?template.?spec.?nodeClassRef.orValue({})
    rows:
      - &notReady {state: failed, reason: NotReady, when: isFalse('Ready')}
      - {state: degraded, reason: RegistrationFailed, when: isFalse('NodeRegistrationHealthy')}
      - &ready {state: converged, reason: Ready, when: isTrue('Ready')}
    # Ready's own message only names another condition.
    message: &others >-
      status.?conditions.orValue([]).filter(c, c.type != 'Ready' && c.status != 'True' && has(c.message))
      .map(c, c.type + ': ' + c.message)
    needs: ref(class.?kind.orValue('') + '.' + class.?group.orValue(''), '', class.?name.orValue(''))
    normal: 15m

  - apiVersion: karpenter.sh/v1
    kind: NodeClaim
    variables:
      class: spec.?nodeClassRef.orValue({})
    rows:
      - *notReady
      - {state: failed, reason: LaunchFailed, when: "isUnknown('Launched') && !(reasonOf('Launched') in ['', 'AwaitingReconciliation'])"}
      - {state: progressing, reason: Drifted, when: isTrue('Drifted'), says: it waits to be replaced}
      - *ready
    message: *others
    progress: share(size(['Launched', 'Registered', 'Initialized'].filter(step, status.?conditions.orValue([]).exists(c, c.type == step && c.status == 'True'))), 3)
    needs: >-
      ref(class.?kind.orValue('') + '.' + class.?group.orValue(''), '', class.?name.orValue(''))
      + ref('NodePool', '', metadata.?labels[?'karpenter.sh/nodepool'].orValue(''))
    normal: "isTrue('Drifted') ? 7 * 86400 : 1200"

  - apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    rows: [*notReady, *ready]
    message: *others
    normal: 15m
