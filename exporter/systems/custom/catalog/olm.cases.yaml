# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: operators.coreos.com}]}

- apiVersion: operators.coreos.com/v1alpha1
  kind: CatalogSourceList
  items:
    - metadata: {name: ours, namespace: olm}
      expect: converged Ready
      status: {connectionState: {lastObservedState: READY}}
    - metadata: {name: down, namespace: olm}
      expect: failed Unreachable
      status: {connectionState: {lastObservedState: TRANSIENT_FAILURE}}

- apiVersion: operators.coreos.com/v1alpha1
  kind: ClusterServiceVersionList
  items:
    - metadata: {name: good.v1, namespace: a}
      expect: converged Succeeded
      status: {phase: Succeeded}
    - metadata: {name: bad.v1, namespace: a}
      expect: failed InstallFailed
      status: {phase: Failed}
    - metadata: {name: bad.v1, namespace: b, labels: {olm.copiedFrom: a}}
      expect: no verdict
      status: {phase: Failed}

- apiVersion: operators.coreos.com/v1alpha1
  kind: SubscriptionList
  items:
    - metadata: {name: good, namespace: a}
      expect: converged Installed
      status: {state: AtLatestKnown, installedCSV: good.v1, conditions: [{type: InstallPlanMissing, status: "True"}]}
    - metadata: {name: bad, namespace: a}
      expect: degraded OperatorFailed under ClusterServiceVersion/bad.v1
      status: {state: AtLatestKnown, installedCSV: bad.v1}
    - metadata: {name: held, namespace: a}
      expect: converged Installed
      status: {state: UpgradePending, installedCSV: good.v1, conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]}
    - metadata: {name: unapproved, namespace: a}
      expect: progressing Paused under InstallPlan/awaited
      status: {installPlanRef: {name: awaited}, conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]}
    - metadata: {name: cut-off, namespace: a}
      expect: degraded UpgradeFailed under CatalogSource/down
      spec: {source: down, sourceNamespace: olm}
      status: {installedCSV: good.v1, conditions: [{type: ResolutionFailed, status: "True"}]}
    - metadata: {name: misspelt, namespace: a}
      expect: failed InstallFailed
      status: {conditions: [{type: ResolutionFailed, status: "True"}]}

- apiVersion: operators.coreos.com/v1alpha1
  kind: InstallPlanList
  items:
    - metadata: {name: awaited, namespace: a}
      expect: progressing Paused
      status: {phase: RequiresApproval}
    - metadata: {name: old, namespace: a}
      expect: failed InstallFailed superseded
      status: {phase: Failed}
    - metadata: {name: done, namespace: a}
      expect: converged Complete
      status: {phase: Complete}
