# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: pkg.crossplane.io}, {group: apiextensions.crossplane.io}]}

- apiVersion: pkg.crossplane.io/v1
  kind: ProviderList
  items:
    - metadata: {name: healthy}
      expect: converged Healthy
      status: {conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "True"}]}
    - metadata: {name: crashing}
      expect: failed Unhealthy under ProviderRevision/crashing-2
      status: {currentRevision: crashing-2, conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "False"}]}
    - metadata: {name: unpacking}
      expect: progressing Installing
      status: {conditions: [{type: Installed, status: "False", reason: UnpackingPackage}]}

- apiVersion: pkg.crossplane.io/v1
  kind: ProviderRevisionList
  items:
    - metadata: {name: crashing-1}
      expect: converged Healthy superseded
      spec: {desiredState: Inactive}
      status: {conditions: [{type: RevisionHealthy, status: "True"}]}
    - metadata: {name: crashing-2}
      expect: failed Unhealthy
      status: {conditions: [{type: RevisionHealthy, status: "True"}, {type: RuntimeHealthy, status: "False"}]}

- apiVersion: apiextensions.crossplane.io/v2
  kind: CompositeResourceDefinitionList
  items:
    - metadata: {name: offered}
      expect: converged Established
      status: {conditions: [{type: Established, status: "True"}, {type: Offered, status: "True"}]}
    - metadata: {name: not-offered}
      expect: failed NotEstablished
      status: {conditions: [{type: Established, status: "True"}, {type: Offered, status: "False"}]}

- apiVersion: s3.example.com/v1
  kind: BucketList
  items:
    - metadata: {name: made}
      expect: converged Ready
      spec: {forProvider: {}}
      status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}]}
    - metadata: {name: recovered}
      expect: converged Ready
      spec: {forProvider: {}}
      status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}, {type: LastAsyncOperation, status: "False"}]}
    - metadata: {name: edit-refused}
      expect: degraded SyncFailed
      spec: {forProvider: {}}
      status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False"}]}
    - metadata: {name: refused}
      expect: failed SyncFailed
      spec: {forProvider: {}}
      status: {conditions: [{type: Ready, status: "False", reason: Creating}, {type: Synced, status: "True"}, {type: LastAsyncOperation, status: "False"}]}
    - metadata: {name: down}
      expect: failed Unavailable
      spec: {forProvider: {}}
      status: {conditions: [{type: Ready, status: "False", reason: Unavailable}, {type: Synced, status: "True"}]}
    - metadata: {name: paused}
      expect: progressing Paused
      spec: {forProvider: {}}
      status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcilePaused}]}

- apiVersion: example.com/v1
  kind: XStorageList
  items:
    - metadata: {name: composite}
      expect: progressing Reconciling under Bucket/refused
      spec: {resourceRefs: [{apiVersion: s3.example.com/v1, kind: Bucket, name: refused}]}
      status: {conditions: [{type: Ready, status: "False", reason: Creating}, {type: Synced, status: "True"}]}
