# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: argoproj.io}]}

- apiVersion: argoproj.io/v1alpha1
  kind: ApplicationList
  items:
    - metadata: {name: synced, namespace: a}
      expect: converged Synced
      spec: {source: {path: x, directory: {}}}
      status: {health: {status: Healthy}, sync: {status: Synced, comparedTo: {source: {path: x}}}, resources: [{status: Synced}]}
    - metadata: {name: edited, namespace: a}
      expect: progressing StatusStale
      spec: {source: {path: y}}
      status: {health: {status: Healthy}, sync: {status: Synced, comparedTo: {source: {path: x}}}, resources: [{status: Synced}]}
    - metadata: {name: cannot-render, namespace: a}
      expect: failed NotDeployed
      status: {health: {status: Healthy}, conditions: [{type: ComparisonError}]}
    - metadata: {name: repository-gone, namespace: a}
      expect: degraded ReconcileError
      status: {health: {status: Healthy}, sync: {status: Unknown}, resources: [{status: Unknown}], conditions: [{type: ComparisonError}]}
    - metadata: {name: warned, namespace: a}
      expect: converged Synced
      status: {health: {status: Healthy}, sync: {status: Synced}, resources: [{status: Synced}], conditions: [{type: OrphanedResourceWarning}]}
    - metadata: {name: crashing, namespace: a}
      expect: degraded Unhealthy
      status: {health: {status: Degraded}, sync: {status: Synced}, resources: [{status: Synced}]}
    - metadata: {name: retrying, namespace: a}
      expect: degraded SyncFailed
      status: {health: {status: Healthy}, sync: {status: OutOfSync}, resources: [{status: OutOfSync}], operationState: {phase: Running, retryCount: 3}}
    - metadata: {name: edited-by-hand, namespace: a}
      expect: degraded Drifted
      status: {health: {status: Healthy}, sync: {status: OutOfSync, revision: r1}, resources: [{status: OutOfSync}], operationState: {phase: Succeeded, syncResult: {revision: r1}}}
    - metadata: {name: awaits-a-person, namespace: a}
      expect: progressing Paused
      status: {health: {status: Healthy}, sync: {status: OutOfSync, revision: r2}, resources: [{status: OutOfSync}], operationState: {phase: Succeeded, syncResult: {revision: r1}}}
    - metadata: {name: awaits-confirmation, namespace: a}
      expect: progressing Paused
      status: {health: {status: Healthy}, sync: {status: OutOfSync}, resources: [{status: OutOfSync, requiresPruning: true, requiresDeletionConfirmation: true}], operationState: {phase: Running}}
    - metadata: {name: syncing, namespace: a}
      expect: progressing Syncing
      operation: {sync: {}}
      status: {health: {status: Missing}, sync: {status: OutOfSync}, resources: [{status: OutOfSync}]}
    - metadata: {name: starting, namespace: a}
      expect: progressing RollingOut
      status: {health: {status: Progressing}, sync: {status: Synced}, resources: [{status: Synced}]}
    - metadata: {name: skipped, namespace: a, annotations: {argocd.argoproj.io/skip-reconcile: "true"}}
      expect: progressing Paused

- apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSetList
  items:
    - metadata: {name: all, namespace: a}
      expect: converged Ready
      status: {conditions: [{type: ResourcesUpToDate, status: "True"}]}
    - metadata: {name: bad-generator, namespace: a}
      expect: degraded ReconcileError
      status: {conditions: [{type: ErrorOccurred, status: "True"}]}
    - metadata: {name: in-waves, namespace: a}
      expect: progressing RollingOut
      status: {conditions: [{type: ResourcesUpToDate, status: "True"}, {type: RolloutProgressing, status: "True"}]}

- apiVersion: argoproj.io/v1alpha1
  kind: AppProjectList
  items:
    - metadata: {name: default, namespace: a}
      expect: converged Exists
