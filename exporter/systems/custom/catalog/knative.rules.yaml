operator:
  title: Knative Serving
  version: v1.23.0
  run: false
  namespaces: [knative-serving]
  workloads:
    - {name: controller, selectors: ["app.kubernetes.io/name=knative-serving,app.kubernetes.io/component=controller"]}
    - {name: activator, selectors: ["app.kubernetes.io/name=knative-serving,app.kubernetes.io/component=activator"]}
    - {name: autoscaler, selectors: ["app.kubernetes.io/name=knative-serving,app.kubernetes.io/component=autoscaler"]}
  blindSpots: A Revision can stay Ready when its pods crash later.

healthCheckExprs:
  - apiVersion: serving.knative.dev/v1
    kinds: [Service, Configuration, Route, DomainMapping]
    rows:
      - {state: degraded, reason: UpdateFailed, when: isFalse('Ready') && has(status.latestReadyRevisionName), says: an earlier Revision still serves}
      - &notReady {state: failed, reason: NotReady, when: isFalse('Ready')}
      - &ready {state: converged, reason: Ready, when: isTrue('Ready')}
    needs: >-
      ref('Revision', metadata.namespace, status.?latestCreatedRevisionName.orValue(''))
      + ref('Configuration', metadata.namespace, kind == 'Route' ? metadata.?labels[?'serving.knative.dev/service'].orValue('') : '')
    normal: 10m

  - apiVersion: serving.knative.dev/v1
    kind: Revision
    facts:
      order: &order int(metadata.?labels[?'serving.knative.dev/configurationGeneration'].orValue('0'))
      readyFor: "isTrue('Ready') ? metadata.labels['serving.knative.dev/configuration'] : ''"
    variables:
      order: *order
      wanted: status.?desiredReplicas.orValue(0)
      running: status.?actualReplicas.orValue(0)
    rows:
      - *notReady
      - {state: progressing, reason: PodsUnavailable, when: wanted > 0 && running == 0, says: requests wait for its first pod}
      - *ready
    progress: "state() == 'converged' ? 1.0 : share(running, wanted)"
    superseded: >-
      metadata.?labels[?'serving.knative.dev/routingState'].orValue('') == 'reserve'
      && newest('Revision', metadata.namespace, 'readyFor', metadata.?labels[?'serving.knative.dev/configuration'].orValue(''))
         .?order.orValue(0) > order
    normal: 10m
