# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: ceph.rook.io}]}

- apiVersion: ceph.rook.io/v1
  kind: CephClusterList
  items:
    - metadata: {name: ok, namespace: a}
      expect: converged Healthy
      status: {phase: Ready, ceph: {health: HEALTH_OK, lastChecked: "2026-06-01T11:58:00Z"}}
    - metadata: {name: full, namespace: b}
      expect: failed HealthError
      status: {phase: Ready, ceph: {health: HEALTH_ERR, details: {OSD_FULL: {message: a disk is full}}}, conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: warned, namespace: c}
      expect: degraded HealthWarning
      status: {phase: Ready, ceph: {health: HEALTH_WARN}}
    - metadata: {name: refused, namespace: d, generation: 2}
      expect: degraded ReconcileError
      status: {phase: Progressing, state: Error, observedGeneration: 1}
    - metadata: {name: unwatched, namespace: e}
      expect: degraded HealthNotChecked
      status: {phase: Ready, ceph: {health: HEALTH_OK, lastChecked: "2026-05-01T00:00:00Z"}}
    - metadata: {name: edited, namespace: f, generation: 2}
      expect: progressing StatusStale
      status: {phase: Ready, observedGeneration: 1, ceph: {health: HEALTH_OK}}

- apiVersion: ceph.rook.io/v1
  kind: CephBlockPoolList
  items:
    - metadata: {name: pool, namespace: a}
      expect: converged Ready
      status: {phase: Ready}
    - metadata: {name: pool, namespace: b}
      expect: failed ReconcileError under CephCluster/full
      status: {phase: Failure}
