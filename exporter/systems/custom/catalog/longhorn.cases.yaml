# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: longhorn.io}]}

- apiVersion: longhorn.io/v1beta2
  kind: NodeList
  items:
    - metadata: {name: up, namespace: l}
      expect: converged Ready
      status: {conditions: [{type: Ready, status: "True"}, {type: Multipathd, status: "False"}]}
    - metadata: {name: down, namespace: l}
      expect: failed NotReady
      status: {conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: bad-disk, namespace: l}
      expect: degraded DiskNotReady
      status: {diskStatus: {one: {conditions: [{type: Ready, status: "False"}]}}, conditions: [{type: Ready, status: "True"}]}

- apiVersion: longhorn.io/v1beta2
  kind: VolumeList
  items:
    - metadata: {name: healthy, namespace: l}
      expect: converged Healthy
      status: {state: attached, robustness: healthy}
    - metadata: {name: unused, namespace: l}
      expect: converged Detached
      status: {state: detached, robustness: unknown}
    - metadata: {name: lost, namespace: l}
      expect: failed Faulted under Node/down
      status: {state: detached, robustness: faulted, currentNodeID: down}
    - metadata: {name: too-large, namespace: l}
      expect: degraded NotScheduled
      status: {state: detached, conditions: [{type: Scheduled, status: "False"}]}
    - metadata: {name: rebuilding, namespace: l}
      expect: degraded ReplicasUnavailable
      status: {state: attached, robustness: degraded}
    - metadata: {name: restoring, namespace: l}
      expect: progressing Restoring
      status: {state: attached, robustness: healthy, conditions: [{type: Restore, status: "True"}]}

- apiVersion: longhorn.io/v1beta2
  kind: BackupTargetList
  items:
    - metadata: {name: unset, namespace: l}
      expect: converged Exists
      spec: {backupTargetURL: ""}
      status: {available: false}
    - metadata: {name: near, namespace: l}
      expect: converged Available
      spec: {backupTargetURL: "nfs://near"}
      status: {available: true}
    - metadata: {name: far, namespace: l}
      expect: failed Unavailable
      spec: {backupTargetURL: "nfs://far"}
      status: {available: false}

- apiVersion: longhorn.io/v1beta2
  kind: BackupList
  items:
    - metadata: {name: first, namespace: l, creationTimestamp: "2026-05-01T00:00:00Z", labels: {backup-volume: v}}
      expect: failed RunFailed superseded
      status: {state: Error}
    - metadata: {name: second, namespace: l, creationTimestamp: "2026-06-01T11:58:00Z", labels: {backup-volume: v}}
      expect: converged Completed
      status: {state: Completed}
    - metadata: {name: refused, namespace: l}
      expect: failed RunFailed under BackupTarget/far
      status: {state: Error, backupTargetName: far}
