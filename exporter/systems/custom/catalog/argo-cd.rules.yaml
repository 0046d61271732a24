operator:
  title: Argo CD
  version: v3.5.1
  run: true
  namespaces: [argocd, argo-cd, openshift-gitops]
  workloads:
    - {name: applications, kinds: [StatefulSet, Deployment], selectors: [app.kubernetes.io/name=argocd-application-controller]}
    - {name: application-sets, selectors: [app.kubernetes.io/name=argocd-applicationset-controller]}
    - {name: repositories, selectors: [app.kubernetes.io/name=argocd-repo-server]}
  blindSpots: >-
    A commit or a dead repository can take 8 minutes to show. A sync window looks like a manual
    sync. Crashing pods can leave an Application progressing for ever.

healthCheckExprs:
  - apiVersion: argoproj.io/v1alpha1
    kind: Application
    checkGeneration: false # Every write of its status raises its generation.
    suspended: metadata.?annotations[?'argocd.argoproj.io/skip-reconcile'].orValue('') == 'true'
    # A source may hold Helm values.
    compared:
      - spec.source
      - spec.sources
      - spec.destination
      - status.sync.comparedTo.source
      - status.sync.comparedTo.sources
      - status.sync.comparedTo.destination
      - status.operationState.syncResult.source
      - status.operationState.syncResult.sources
    variables:
      health: status.?health.?status.orValue('')
      sync: status.?sync.orValue({})
      isOutOfSync: sync.?status.orValue('') == 'OutOfSync'
      comparedTo: sync.?comparedTo.orValue({})
      lastSync: status.?operationState.orValue({})
      result: lastSync.?syncResult.orValue({})
      phase: lastSync.?phase.orValue('')
      resources: status.?resources.orValue([]).filter(r, !r.?hook.orValue(false))
      errors: status.?conditions.orValue([]).filter(c, c.type.endsWith('Error'))
      isSyncing: phase in ['Running', 'Terminating'] || has(operation.sync)
      wasTried: >-
        has(lastSync.syncResult)
        && result.?revision.orValue('') == sync.?revision.orValue('')
        && result.?revisions.orValue([]) == sync.?revisions.orValue([])
        && result.?source.orValue('') == comparedTo.?source.orValue('')
        && result.?sources.orValue('') == comparedTo.?sources.orValue('')
      # Health covers only what is live, so it says nothing of most of these.
      fault: >-
        size(errors) > 0 ? 'Error'
        : health == 'Degraded' ? 'Unhealthy'
        : phase == 'Running' && lastSync.?retryCount.orValue(0) > 0 ? 'SyncFailed'
        : isSyncing ? ''
        : health == 'Missing' && has(status.history) ? 'Drifted'
        : isOutOfSync && phase in ['Failed', 'Error'] ? 'SyncFailed'
        : !wasTried ? ''
        : result.?resources.orValue([]).exists(r, r.?hookType.orValue('') == 'PostSync' && r.?hookPhase.orValue('') == 'Failed') ? 'SyncFailed'
        : resources.exists(r, r.?status.orValue('') == 'OutOfSync' && !r.?requiresPruning.orValue(false)) ? 'Drifted'
        : ''
    rows:
      - {state: failed, reason: NotDeployed, when: fault != '' && (health == 'Missing' || size(resources) == 0), says: none of its resources is live}
      - {state: degraded, reason: ReconcileError, when: fault == 'Error', says: Argo CD reports an error}
      - {state: degraded, reason: Unhealthy, when: fault == 'Unhealthy', says: one of its resources is degraded, message: "status.health.?message.orValue('')"}
      - {state: degraded, reason: SyncFailed, when: fault == 'SyncFailed', says: its sync failed}
      - state: degraded
        reason: Drifted
        when: fault == 'Drifted'
        says: what was synced has been changed or deleted
        message: resources.filter(r, r.?status.orValue('') == 'OutOfSync').map(r, r.?kind.orValue('') + '/' + r.?name.orValue(''))
      - state: progressing
        reason: Paused
        when: health != 'Progressing' && resources.exists(r, r.?requiresPruning.orValue(false) && r.?requiresDeletionConfirmation.orValue(false))
        says: it waits for a deletion to be confirmed
      - {state: progressing, reason: Syncing, when: isSyncing, says: a sync is running}
      - {state: progressing, reason: RollingOut, when: health == 'Progressing', says: its resources are not healthy yet, message: "''"}
      - state: progressing
        reason: StatusStale
        when: >-
          has(sync.comparedTo) && !has(spec.sourceHydrator)
          && (spec.?source.orValue('') != comparedTo.?source.orValue('') && !has(spec.sources)
              || spec.?sources.orValue('') != comparedTo.?sources.orValue('')
              || spec.?destination.orValue('') != comparedTo.?destination.orValue(''))
        says: the status is about an earlier spec
        message: "''"
      - {state: progressing, reason: Paused, when: isOutOfSync || health == 'Suspended', says: "it waits for a person, a sync window or a paused resource", message: "''"}
      - {state: converged, reason: Synced, when: health == 'Healthy' && sync.?status.orValue('') == 'Synced', says: it is synced and healthy}
    message: "size(errors) > 0 ? errors.map(c, c.type + ': ' + c.?message.orValue('')) : [lastSync.?message.orValue('')]"
    progress: share(size(resources.filter(r, r.?status.orValue('') == 'Synced')), size(resources))
    needs: "errors.exists(c, c.type == 'ComparisonError') ? workload('repositories') : []"
    normal: 15m

  - apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    runBy: [application-sets]
    rows:
      - {state: degraded, reason: ReconcileError, when: isTrue('ErrorOccurred')}
      - {state: progressing, reason: RollingOut, when: isTrue('RolloutProgressing')}
      - {state: converged, reason: Ready, when: isTrue('ResourcesUpToDate')}
    normal: 15m

  - apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    static: true
