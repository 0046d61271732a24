# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: source.toolkit.fluxcd.io}, {group: kustomize.toolkit.fluxcd.io}, {group: helm.toolkit.fluxcd.io}]}

- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepositoryList
  items:
    - metadata: {name: repo, namespace: a}
      expect: converged Ready
      status: {artifact: {revision: r2}, conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: unreachable, namespace: a}
      expect: degraded FetchFailed
      status: {artifact: {revision: r2}, conditions: [{type: Ready, status: "False", reason: GitOperationFailed}]}
    - metadata: {name: never, namespace: a}
      expect: failed FetchFailed
      status: {observedGeneration: -1, conditions: [{type: Stalled, status: "True"}]}
    - metadata: {name: edited, namespace: a, generation: 2}
      expect: progressing StatusStale
      status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}
    - metadata: {name: suspended, namespace: a}
      expect: progressing Paused
      spec: {suspend: true}
      status: {conditions: [{type: Ready, status: "False"}]}

- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepositoryList
  items:
    - metadata: {name: oci, namespace: a}
      expect: converged Exists
      spec: {type: oci}

- apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepositoryList
  items:
    - metadata: {name: chart, namespace: a}
      expect: converged Ready
      status: {artifact: {revision: "1.0@sha256:bb"}, conditions: [{type: Ready, status: "True"}]}

- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: KustomizationList
  items:
    - metadata: {name: applied, namespace: a}
      expect: converged Ready
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: repo}}
      status: {lastAppliedRevision: r2, conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: on-old-artifact, namespace: a}
      expect: converged Ready
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: unreachable}}
      status: {lastAppliedRevision: r2, conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: behind, namespace: a}
      expect: progressing RevisionNotApplied
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: repo}}
      status: {lastAppliedRevision: r1, conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: periodic, namespace: a, generation: 1}
      expect: converged Ready
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: repo}}
      status: {observedGeneration: 1, lastAppliedRevision: r2, history: [{lastReconciled: "2026-06-01T11:58:00Z", lastReconciledStatus: ReconciliationSucceeded}], conditions: [{type: Ready, status: "Unknown"}]}
    - metadata: {name: run-hangs, namespace: a, generation: 1}
      expect: progressing Reconciling
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: repo}}
      status: {observedGeneration: 1, lastAppliedRevision: r2, history: [{lastReconciled: "2026-05-01T00:00:00Z", lastReconciledStatus: ReconciliationSucceeded}], conditions: [{type: Ready, status: "Unknown"}]}
    - metadata: {name: retrying, namespace: a}
      expect: degraded ApplyFailed
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: repo}}
      status: {lastAppliedRevision: r1, lastAttemptedRevision: r2, history: [{lastReconciledStatus: HealthCheckFailed, metadata: {revision: r2}}], conditions: [{type: Ready, status: "Unknown"}]}
    - metadata: {name: no-path, namespace: a}
      expect: failed ApplyFailed
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: repo}}
      status: {observedGeneration: -1, conditions: [{type: Reconciling, status: "True"}, {type: Ready, status: "False", reason: ArtifactFailed}]}
    - metadata: {name: no-artifact, namespace: a}
      expect: progressing Waiting under GitRepository/never
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: never}}
      status: {conditions: [{type: Ready, status: "False", reason: ArtifactFailed}]}
    - metadata: {name: no-source, namespace: a}
      expect: failed DependencyMissing
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: gone}}
      status: {conditions: [{type: Ready, status: "False", reason: ArtifactFailed}]}
    - metadata: {name: lost-dependency, namespace: a}
      expect: degraded DependencyMissing
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: repo}, dependsOn: [{name: gone}]}
      status: {lastAppliedRevision: r1, conditions: [{type: Ready, status: "False", reason: DependencyNotReady}]}
    - metadata: {name: parent, namespace: a}
      expect: failed ApplyFailed under HelmRelease/not-installed
      spec: {interval: 10m, sourceRef: {kind: GitRepository, name: repo}}
      status: {inventory: {entries: [{id: _a__Namespace}, {id: a_not-installed_helm.toolkit.fluxcd.io_HelmRelease}]}, conditions: [{type: Ready, status: "False", reason: HealthCheckFailed}, {type: Healthy, status: "False"}]}

- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmReleaseList
  items:
    - metadata: {name: installed, namespace: a}
      expect: converged Ready
      spec: {chartRef: {kind: OCIRepository, name: chart}}
      status: {lastAttemptedRevisionDigest: "sha256:bb", conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: behind, namespace: a}
      expect: progressing RevisionNotApplied
      spec: {chartRef: {kind: OCIRepository, name: chart}}
      status: {lastAttemptedRevisionDigest: "sha256:aa", conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: not-installed, namespace: a}
      expect: failed ReleaseFailed
      status: {conditions: [{type: Stalled, status: "True", reason: RetriesExceeded}, {type: Ready, status: "False", reason: InstallFailed}]}
    - metadata: {name: retrying, namespace: a}
      expect: degraded ReleaseFailed
      status: {upgradeFailures: 1, conditions: [{type: Ready, status: "Unknown"}, {type: Released, status: "False"}]}
    - metadata: {name: drifted, namespace: a}
      expect: degraded Drifted
      spec: {driftDetection: {mode: warn}}
      status: {conditions: [{type: Ready, status: "True"}, {type: Drifted, status: "True"}]}
    - metadata: {name: drift-unwatched, namespace: a}
      expect: converged Ready
      status: {conditions: [{type: Ready, status: "True"}, {type: Drifted, status: "True"}]}

- apiVersion: image.toolkit.fluxcd.io/v1
  kind: ImageRepositoryList
  items:
    - metadata: {name: private, namespace: a}
      expect: failed NotReady
      status: {conditions: [{type: Ready, status: "False"}]}

- apiVersion: image.toolkit.fluxcd.io/v1
  kind: ImagePolicyList
  items:
    - metadata: {name: newest, namespace: a}
      expect: progressing Reconciling under ImageRepository/private
      spec: {imageRepositoryRef: {name: private}}
      status: {conditions: [{type: Reconciling, status: "True"}]}

- apiVersion: notification.toolkit.fluxcd.io/v1beta3
  kind: ProviderList
  items:
    - metadata: {name: chat, namespace: a}
      expect: converged Exists
