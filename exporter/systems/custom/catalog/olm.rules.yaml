operator:
  title: Operator Lifecycle Manager
  version: v0.46.0
  run: false
  namespaces: [olm, openshift-operator-lifecycle-manager]
  workloads:
    - {name: catalog, selectors: [app=catalog-operator]}
    - {name: olm, selectors: [app=olm-operator]}

healthCheckExprs:
  - apiVersion: operators.coreos.com/v1alpha1
    kind: Subscription
    facts:
      plan: status.installPlanRef.name
    variables:
      installed: status.?installedCSV.orValue('')
      isBroken: isTrue('ResolutionFailed') || isTrue('InstallPlanFailed') || isTrue('BundleUnpackFailed') || status.?state.orValue('') == 'UpgradeFailed'
      awaitsApproval: isTrue('InstallPlanPending') && reasonOf('InstallPlanPending') == 'RequiresApproval'
    rows:
      - {state: degraded, reason: UpgradeFailed, when: isBroken && installed != ''}
      - {state: failed, reason: InstallFailed, when: isBroken}
      # AtLatestKnown means only that the ClusterServiceVersion exists.
      - {state: degraded, reason: OperatorFailed, when: "get('ClusterServiceVersion', metadata.namespace, installed).?phase.orValue('') == 'Failed'", says: what it installed has failed, message: installed}
      - {state: converged, reason: Installed, when: awaitsApproval && installed != '', says: "it is installed, and an upgrade waits for approval"}
      - {state: progressing, reason: Paused, when: awaitsApproval, says: its install waits for approval}
      - {state: converged, reason: Installed, when: status.?state.orValue('') == 'AtLatestKnown'}
    needs: >-
      ref('CatalogSource', spec.?sourceNamespace.orValue(metadata.namespace), spec.?source.orValue(''))
      + ref('ClusterServiceVersion', metadata.namespace, installed)
      + ref('InstallPlan', metadata.namespace, status.?installPlanRef.?name.orValue(''))
    normal: 10m

  - apiVersion: operators.coreos.com/v1alpha1
    kind: ClusterServiceVersion
    runBy: [olm]
    selector: "!olm.copiedFrom" # There is a copy in every namespace.
    facts:
      phase: status.phase
    rows:
      - {state: failed, reason: InstallFailed, when: status.?phase.orValue('') == 'Failed'}
      - {state: converged, reason: Succeeded, when: status.?phase.orValue('') == 'Succeeded'}
    message: status.?message.orValue('')
    normal: 10m

  - apiVersion: operators.coreos.com/v1alpha1
    kind: InstallPlan
    rows:
      - {state: failed, reason: InstallFailed, when: status.?phase.orValue('') == 'Failed' || isFalse('Installed')}
      - {state: progressing, reason: Paused, when: status.?phase.orValue('') == 'RequiresApproval', says: it waits for approval}
      - {state: converged, reason: Complete, when: status.?phase.orValue('') == 'Complete'}
    message: status.?message.orValue('')
    # Old plans are left behind.
    superseded: >-
      state() != 'converged' && count('Subscription', metadata.namespace, 'kind', 'Subscription') > 0
      && count('Subscription', metadata.namespace, 'plan', metadata.name) == 0
    normal: 10m

  - apiVersion: operators.coreos.com/v1alpha1
    kind: CatalogSource
    variables:
      connection: status.?connectionState.?lastObservedState.orValue('')
    rows:
      - {state: failed, reason: Unreachable, when: connection == 'TRANSIENT_FAILURE'}
      - {state: converged, reason: Ready, when: connection == 'READY'}
    message: "[connection, status.?message.orValue('')]"
    normal: 10m
