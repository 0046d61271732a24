operator:
  title: Rook
  version: v1.20.6
  run: false
  namespaces: [rook-ceph, openshift-storage]
  workloads:
    - {name: operator, selectors: ["operator=rook,storage-backend=ceph"]}

# A failed reconciliation leaves observedGeneration behind, so errors come before that.
healthCheckExprs:
  - apiVersion: ceph.rook.io/v1
    kind: CephCluster
    checkGeneration: false
    variables:
      health: status.?ceph.?health.orValue('')
      details: status.?ceph.?details.orValue({})
      polling: spec.?healthCheck.?daemonHealth.?status.orValue({})
    rows:
      - {state: failed, reason: HealthError, when: health == 'HEALTH_ERR', says: Ceph's health is HEALTH_ERR}
      - {state: degraded, reason: HealthWarning, when: health == 'HEALTH_WARN', says: Ceph's health is HEALTH_WARN}
      - {state: degraded, reason: ReconcileError, when: status.?state.orValue('') == 'Error', says: Rook reports an error, message: "status.?message.orValue('')"}
      - state: degraded
        reason: HealthNotChecked
        when: >-
          status.?ceph.?lastChecked.hasValue() && !polling.?disabled.orValue(false)
          && passed(seconds(status.ceph.lastChecked) + seconds(polling.?interval.orValue('60s')) + 300)
        says: Ceph's health is no longer checked
        message: "'it was last checked at ' + status.ceph.lastChecked"
      - &stale {state: progressing, reason: StatusStale, when: stale(), says: the status is about an earlier spec}
      - {state: converged, reason: Healthy, when: "health == 'HEALTH_OK' && status.?phase.orValue('') in ['Ready', 'Connected']"}
    message: "size(details) > 0 ? details.map(code, code + ': ' + details[code].?message.orValue('')) : [status.?message.orValue('')]"
    normal: 3h # An upgrade restarts every daemon in turn.

  - apiVersion: ceph.rook.io/v1
    kinds: [CephBlockPool, CephFilesystem, CephObjectStore, CephObjectStoreUser]
    checkGeneration: false
    rows:
      - {state: failed, reason: ReconcileError, when: "status.?phase.orValue('') in ['Failure', 'Failed', 'ReconcileFailed']"}
      - *stale
      - {state: converged, reason: Ready, when: "status.?phase.orValue('') in ['Ready', 'Connected']"}
    message: "[status.?phase.orValue(''), status.?message.orValue('')]"
    needs: refs('CephCluster', metadata.namespace, 'kind', 'CephCluster')
    normal: 30m
