# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: postgresql.cnpg.io}]}

- apiVersion: postgresql.cnpg.io/v1
  kind: ClusterList
  items:
    - metadata: {name: healthy, namespace: a}
      expect: converged Healthy
      status: {phase: Cluster in healthy state, readyInstances: 1, conditions: [{type: LastBackupSucceeded, status: "False", reason: BackupStarted}]}
    - metadata: {name: lost, namespace: a}
      expect: failed Unrecoverable
      status: {phase: Cluster is unrecoverable and needs manual intervention}
    - metadata: {name: failing-over, namespace: a}
      expect: degraded Blocked
      status: {phase: Failing over}
    - metadata: {name: no-archive, namespace: a}
      expect: degraded ArchivingFailed
      status: {phase: Cluster in healthy state, readyInstances: 1, conditions: [{type: ContinuousArchiving, status: "False"}]}
    - metadata: {name: no-backup, namespace: a}
      expect: degraded LastBackupFailed
      status: {phase: Cluster in healthy state, readyInstances: 1, conditions: [{type: LastBackupSucceeded, status: "False", reason: LastBackupFailed}]}
    - metadata: {name: short, namespace: a}
      expect: degraded InstancesUnavailable
      spec: {instances: 3}
      status: {phase: Cluster in healthy state, readyInstances: 1}
    - metadata: {name: cloning, namespace: a}
      expect: progressing Reconciling
      status: {phase: Creating a new replica}
    - metadata: {name: asleep, namespace: a}
      expect: progressing Paused
      status: {phase: Cluster in healthy state, conditions: [{type: cnpg.io/hibernation, status: "True"}]}

- apiVersion: postgresql.cnpg.io/v1
  kind: BackupList
  items:
    - metadata: {name: first, namespace: a}
      expect: failed RunFailed superseded
      spec: {cluster: {name: healthy}}
      status: {phase: failed, startedAt: "2026-05-01T00:00:00Z"}
    - metadata: {name: second, namespace: a}
      expect: converged Completed
      spec: {cluster: {name: healthy}}
      status: {phase: completed, startedAt: "2026-06-01T11:58:00Z"}
    - metadata: {name: blocked, namespace: a}
      expect: failed RunFailed under Cluster/no-archive
      spec: {cluster: {name: no-archive}}
      status: {phase: walArchivingFailing}

- apiVersion: postgresql.cnpg.io/v1
  kind: ScheduledBackupList
  items:
    - metadata: {name: just-due, namespace: a}
      expect: converged Scheduled
      status: {nextScheduleTime: "2026-06-01T11:58:00Z"}
    - metadata: {name: stopped, namespace: a}
      expect: degraded Overdue
      status: {nextScheduleTime: "2026-05-01T00:00:00Z"}
    - metadata: {name: invalid, namespace: a}
      expect: degraded ReconcileError
      status: {error: no such cluster}

- apiVersion: postgresql.cnpg.io/v1
  kind: DatabaseList
  items:
    - metadata: {name: made, namespace: a}
      expect: converged Applied
      status: {applied: true}
    - metadata: {name: refused, namespace: a}
      expect: failed NotApplied
      status: {applied: false}

- apiVersion: postgresql.cnpg.io/v1
  kind: PoolerList
  items:
    - metadata: {name: active, namespace: a}
      expect: converged Active
      status: {phase: active}
    - metadata: {name: failed, namespace: a}
      expect: failed PoolerFailed
      status: {phase: failed}
    - metadata: {name: inactive, namespace: a}
      expect: degraded Inactive
      status: {phase: inactive}
    - metadata: {name: paused, namespace: a}
      expect: progressing Paused
      status: {phase: paused}
