operator:
  title: Flux
  version: v2.9.4
  run: true
  namespaces: [flux-system]
  workloads:
    - {name: source, selectors: ["app.kubernetes.io/part-of=flux,app.kubernetes.io/component=source-controller"]}
    - {name: kustomize, selectors: ["app.kubernetes.io/part-of=flux,app.kubernetes.io/component=kustomize-controller"]}
    - {name: helm, selectors: ["app.kubernetes.io/part-of=flux,app.kubernetes.io/component=helm-controller"]}
    - {name: notification, selectors: ["app.kubernetes.io/part-of=flux,app.kubernetes.io/component=notification-controller"]}
    - {name: image-reflector, selectors: ["app.kubernetes.io/part-of=flux,app.kubernetes.io/component=image-reflector-controller"]}
    - {name: image-automation, selectors: ["app.kubernetes.io/part-of=flux,app.kubernetes.io/component=image-automation-controller"]}
  blindSpots: What uses a failing source stays well on that source's last artifact.

# The status's own observedGeneration stays behind while runs fail, so each rule reads Ready's.
healthCheckExprs:
  - apiVersion: source.toolkit.fluxcd.io/v1
    kinds: [GitRepository, OCIRepository, Bucket, HelmRepository, HelmChart, ExternalArtifact]
    checkGeneration: false
    facts:
      revision: status.artifact.revision
    variables:
      isBroken: isTrue('Stalled') || isFalse('Ready')
    rows:
      - {state: converged, reason: Exists, when: kind == 'HelmRepository' && spec.?type.orValue('') == 'oci', says: an OCI repository has no status}
      - &stale {state: progressing, reason: StatusStale, when: stale('Ready'), says: the status is about an earlier spec}
      - {state: degraded, reason: FetchFailed, when: isBroken && has(status.artifact), says: "it cannot be fetched, and its last artifact is still in use"}
      - {state: failed, reason: FetchFailed, when: isBroken, says: it has never been fetched}
      - &ready {state: converged, reason: Ready, when: isTrue('Ready')}
    message: messageOf('Ready')
    needs: "kind == 'HelmChart' ? ref(spec.?sourceRef.?kind.orValue(''), metadata.namespace, spec.?sourceRef.?name.orValue('')) : []"
    normal: 15m

  - apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    runBy: [kustomize]
    checkGeneration: false
    variables:
      sourceKind: spec.?sourceRef.?kind.orValue('GitRepository') + '.source.toolkit.fluxcd.io'
      sourceNamespace: spec.?sourceRef.?namespace.orValue(metadata.namespace)
      sourceName: spec.?sourceRef.?name.orValue('')
      revision: &revision get(sourceKind, sourceNamespace, sourceName).?revision.orValue('')
      awaitsOthers: &awaitsOthers isFalse('Ready') && reasonOf('Ready') == 'DependencyNotReady'
      awaitsSource: "!isTrue('Reconciling') && isFalse('Ready') && reasonOf('Ready') == 'ArtifactFailed'"
      others: &others "awaitsOthers ? spec.?dependsOn.orValue([]) : []"
      absent: &absent >-
        others.filter(o, missing(kind, o.?namespace.orValue(metadata.namespace), o.name)).map(o, 'the ' + kind + ' ' + o.name + ' does not exist')
        + (awaitsSource && missing(sourceKind, sourceNamespace, sourceName) ? ['its source ' + sourceName + ' does not exist'] : [])
      lastResult: status.?history[?0].?lastReconciledStatus.orValue('')
      isRetry: >-
        isUnknown('Ready') && !(lastResult in ['', 'ReconciliationSucceeded'])
        && status.history[0].?metadata.?revision.orValue('') == status.?lastAttemptedRevision.orValue('')
      isBroken: &isBroken isTrue('Stalled') || !awaitsOthers && !awaitsSource && isFalse('Ready') || isRetry
      wasApplied: has(status.lastAppliedRevision)
      interval: seconds(spec.?interval.orValue('0'))
      timeout: "has(spec.timeout) ? seconds(spec.timeout) : interval"
    rows:
      - *stale
      - &lostDependency {state: degraded, reason: DependencyMissing, when: wasApplied && size(absent) > 0, says: it is no longer applied, message: absent}
      - &noDependency {state: failed, reason: DependencyMissing, when: size(absent) > 0, says: it has never been applied, message: absent}
      - {state: degraded, reason: ApplyFailed, when: isBroken && wasApplied, says: its latest run failed}
      - {state: failed, reason: ApplyFailed, when: isBroken, says: no run of it has succeeded}
      - &waiting {state: progressing, reason: Waiting, when: awaitsOthers || awaitsSource}
      - &behind
        state: progressing
        reason: RevisionNotApplied
        when: "!(revision in ['', status.?lastAppliedRevision.orValue('')])"
        says: it has not applied its source's revision
        message: revision
      - *ready
      - state: converged
        reason: Ready
        when: >-
          isUnknown('Ready') && status.?observedGeneration.orValue(0) == metadata.generation
          && lastResult == 'ReconciliationSucceeded'
          && !passed(seconds(status.history[0].?lastReconciled.orValue('')) + interval + 60)
        says: it is applied, and is checking that again
    message: "isRetry ? ['it is trying again after ' + lastResult] : [reasonOf('Ready'), messageOf('Ready')]"
    # An entry of the inventory is NAMESPACE_NAME_GROUP_KIND.
    needs: >-
      others.map(o, ref(kind, o.?namespace.orValue(metadata.namespace), o.name)[0])
      + (reasonOf('Ready') == 'ArtifactFailed' ? workload('source') + ref(sourceKind, sourceNamespace, sourceName) : [])
      + (isFalse('Healthy') || isUnknown('Healthy') ? status.?inventory.?entries.orValue([]) : [])
        .map(e, cel.bind(id, e.id.split('_'), size(id) == 4 ? ref(id[3] + '.' + id[2], id[0], id[1])[0] : ''))
    normal: &normal "cel.bind(least, has(spec.dependsOn) ? 3600 : 900, timeout + 300 > least ? timeout + 300 : least)"

  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    runBy: [helm]
    checkGeneration: false
    variables:
      chart: status.?helmChart.orValue('/').split('/')
      sourceKind: spec.?chartRef.?kind.orValue('HelmChart') + '.source.toolkit.fluxcd.io'
      sourceNamespace: "has(spec.chartRef) ? spec.chartRef.?namespace.orValue(metadata.namespace) : chart[0]"
      sourceName: "has(spec.chartRef) ? spec.chartRef.name : chart[?1].orValue('')"
      revision: *revision
      awaitsOthers: *awaitsOthers
      awaitsSource: isFalse('Ready') && reasonOf('Ready') == 'SourceNotReady'
      others: *others
      absent: *absent
      isRetry: isUnknown('Ready') && isFalse('Released') && !stale('Released')
      isBroken: *isBroken
      wasApplied: status.?upgradeFailures.orValue(0) > 0 || status.?history.orValue([]).exists(h, h.?status.orValue('') == 'deployed')
      timeouts: >-
        [spec.?timeout.orValue('5m'), spec.?install.?timeout.orValue('0'), spec.?upgrade.?timeout.orValue('0'),
         spec.?test.?timeout.orValue('0'), spec.?rollback.?timeout.orValue('0'), spec.?uninstall.?timeout.orValue('0')]
        .map(text, seconds(text))
      timeout: cel.bind(all, timeouts, all.filter(one, all.all(other, one >= other))[0])
    rows:
      - *stale
      - *lostDependency
      - *noDependency
      - {state: degraded, reason: ReleaseFailed, when: isBroken && wasApplied, says: its latest release failed}
      - {state: failed, reason: ReleaseFailed, when: isBroken, says: it has never been installed}
      - {state: degraded, reason: Drifted, when: "spec.?driftDetection.?mode.orValue('') in ['warn', 'enabled'] && isTrue('Drifted')", message: messageOf('Drifted')}
      - *waiting
      - <<: *behind
        when: >-
          revision != '' && (sourceKind.startsWith('OCIRepository')
            ? !revision.endsWith(status.?lastAttemptedRevisionDigest.orValue(' '))
            : sourceKind.startsWith('HelmChart') && revision != status.?lastAttemptedRevision.orValue(''))
      - *ready
    # After a rollback, Ready says only that the rollback worked.
    message: "[isFalse('Released') && !stale('Released') ? messageOf('Released') : '', messageOf('Ready')]"
    needs: >-
      others.map(o, ref(kind, o.?namespace.orValue(metadata.namespace), o.name)[0])
      + (reasonOf('Ready') in ['ArtifactFailed', 'SourceNotReady'] ? workload('source') + ref(sourceKind, sourceNamespace, sourceName) : [])
    normal: *normal

  - apiVersion: notification.toolkit.fluxcd.io/v1
    kind: Receiver
    runBy: [notification]
    checkGeneration: false
    rows: &plainRows
      - *stale
      - {state: failed, reason: NotReady, when: isFalse('Ready')}
      - {state: progressing, reason: Reconciling, when: isTrue('Reconciling')}
      - *ready
    normal: 15m

  - apiVersion: notification.toolkit.fluxcd.io/v1beta3
    kinds: [Alert, Provider]
    runBy: [notification]
    static: true

  - apiVersion: image.toolkit.fluxcd.io/v1
    kinds: [ImageRepository, ImagePolicy]
    runBy: [image-reflector]
    checkGeneration: false
    rows: *plainRows
    needs: >-
      ref('ImageRepository', spec.?imageRepositoryRef.?namespace.orValue(metadata.namespace),
          spec.?imageRepositoryRef.?name.orValue(''))
    normal: 15m

  - apiVersion: image.toolkit.fluxcd.io/v1
    kind: ImageUpdateAutomation
    runBy: [image-automation]
    checkGeneration: false
    rows: *plainRows
    normal: 15m
