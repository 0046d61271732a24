operator:
  title: prometheus-operator
  version: v0.93.0
  run: true
  namespaces: [monitoring, openshift-monitoring, prometheus]
  workloads:
    - name: operator
      selectors: [app.kubernetes.io/name=prometheus-operator, app.kubernetes.io/component=prometheus-operator]
  blindSpots: >-
    Without the feature gate that writes bindings, a monitor or rule that is rejected or not
    selected looks well. Reconciled does not vouch for additionalScrapeConfigs or a configSecret.

healthCheckExprs:
  - apiVersion: monitoring.coreos.com/v1
    kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
    variables:
      wanted: spec.?replicas.orValue(1) * spec.?shards.orValue(1)
      available: status.?availableReplicas.orValue(0)
      updated: status.?updatedReplicas.orValue(0)
    rows:
      - {state: failed, reason: Unavailable, when: isFalse('Available') && available == 0}
      - {state: degraded, reason: ReconcileError, when: isFalse('Reconciled')}
      - state: degraded
        reason: PodsUnavailable
        when: isFalse('Available') || isUnknown('Available') && status.conditions.exists(c, c.status == 'Degraded')
        says: some of its pods are not available
      - {state: progressing, reason: RollingOut, when: has(status.updatedReplicas) && updated < wanted, says: some of its pods are not updated}
      - {state: converged, reason: Available, when: isTrue('Reconciled') && isTrue('Available')}
    progress: "share(available < updated ? available : updated, wanted)"
    # A rolling restart is degraded throughout, and a pod may take 15 minutes to start.
    normal: "900 * (spec.?replicas.orValue(1) > 1 ? spec.replicas : 1)"
    normalDelaysFaults: true

  - apiVersion: monitoring.coreos.com/v1
    kinds: [ServiceMonitor, PodMonitor, Probe, ScrapeConfig, PrometheusRule]
    static: true
    variables:
      # A binding of an earlier generation may never be renewed.
      answers: >-
        status.?bindings.orValue([]).map(b, b.?conditions.orValue([])
          .filter(c, c.type == 'Accepted' && c.?observedGeneration.orValue(metadata.generation) >= metadata.generation))
        .map(found, size(found) > 0, found[0])
      refusals: answers.filter(c, c.status == 'False')
    rows:
      - {state: failed, reason: Rejected, when: has(status.bindings) && size(refusals) > 0 && size(refusals) == size(answers), says: whatever selects it rejects it}
      - {state: degraded, reason: Rejected, when: has(status.bindings) && size(refusals) > 0, says: some that select it reject it}
    message: refusals.map(c, c.?message.orValue(''))
    progress: share(size(answers) - size(refusals), size(answers))

  - apiVersion: monitoring.coreos.com/v1alpha1
    kind: AlertmanagerConfig
    static: true
