operator:
  title: CloudNativePG
  version: v1.30.0
  run: false
  namespaces: [cnpg-system]
  workloads:
    - {name: operator, selectors: [app.kubernetes.io/name=cloudnative-pg]}
  blindSpots: A replica that cannot catch up does not show.

healthCheckExprs:
  - apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    suspended: >-
      isTrue('cnpg.io/hibernation') || metadata.?annotations[?'cnpg.io/hibernation'].orValue('') == 'on'
      || metadata.?annotations[?'cnpg.io/reconciliationLoop'].orValue('') == 'disabled'
    variables:
      phase: status.?phase.orValue('')
      ready: status.?readyInstances.orValue(0)
      isHealthy: phase == 'Cluster in healthy state'
    rows:
      - {state: failed, reason: Unrecoverable, when: "phase.matches('unrecoverable|(?i:invalid)|^Unable')", says: it needs a person}
      - {state: degraded, reason: Blocked, when: "phase.matches('^(Cluster cannot|Failing over|Waiting for user)')", says: it is held up}
      - {state: degraded, reason: ArchivingFailed, when: isFalse('ContinuousArchiving'), says: it does not archive its WAL, message: messageOf('ContinuousArchiving')}
      - {state: degraded, reason: LastBackupFailed, when: isFalse('LastBackupSucceeded') && reasonOf('LastBackupSucceeded') == 'LastBackupFailed', says: its last backup failed, message: messageOf('LastBackupSucceeded')}
      - {state: degraded, reason: InstancesUnavailable, when: isHealthy && ready < spec.?instances.orValue(1), says: some of its instances are not ready, message: "''"}
      - {state: converged, reason: Healthy, when: isHealthy}
    message: "[phase, status.?phaseReason.orValue('')]"
    progress: share(ready, spec.?instances.orValue(1))
    normal: "phase.matches('^(Creating a new replica|Setting up primary)') ? 4 * 3600 : 900"

  - apiVersion: postgresql.cnpg.io/v1
    kind: Backup
    facts:
      order: &started seconds(status.?startedAt.orValue(metadata.?creationTimestamp.orValue('')))
      completedFor: "status.phase == 'completed' ? spec.cluster.name : ''"
    variables:
      started: *started
    rows:
      - {state: failed, reason: RunFailed, when: "status.?phase.orValue('').matches('^(failed|walArchivingFailing|invalid)')", says: it failed}
      - {state: converged, reason: Completed, when: status.?phase.orValue('') == 'completed'}
    message: status.?error.orValue(status.?phase.orValue(''))
    needs: &cluster ref('Cluster', metadata.namespace, spec.?cluster.?name.orValue(''))
    superseded: newest('Backup', metadata.namespace, 'completedFor', spec.?cluster.?name.orValue('')).?order.orValue(0) > started
    normal: 4h

  - apiVersion: postgresql.cnpg.io/v1
    kind: ScheduledBackup
    rows:
      - {state: degraded, reason: ReconcileError, when: has(status.error), says: it reports an error, message: status.error}
      - state: degraded
        reason: Overdue
        when: has(status.nextScheduleTime) && passed(seconds(status.nextScheduleTime) + 300)
        says: it has not started a Backup in time
        message: "'one was due at ' + status.nextScheduleTime"
      # Until its first run it has only lastCheckTime.
      - {state: converged, reason: Scheduled, when: has(status.nextScheduleTime) || has(status.lastCheckTime)}
    needs: *cluster
    normal: 15m

  - apiVersion: postgresql.cnpg.io/v1
    kinds: [Database, Publication, Subscription]
    rows:
      - {state: failed, reason: NotApplied, when: "!status.?applied.orValue(true)"}
      - {state: converged, reason: Applied, when: has(status.applied)}
    message: status.?message.orValue('')
    needs: *cluster
    normal: 15m

  - apiVersion: postgresql.cnpg.io/v1
    kind: Pooler
    variables:
      phase: status.?phase.orValue('')
    rows:
      - {state: failed, reason: PoolerFailed, when: phase == 'failed'}
      - {state: degraded, reason: Inactive, when: phase == 'inactive'}
      - {state: progressing, reason: Paused, when: phase == 'paused'}
      # Earlier releases write no phase.
      - {state: converged, reason: Active, when: phase == 'active' || phase == '' && status.?instances.orValue(-1) >= spec.?instances.orValue(1)}
    message: status.?phaseReason.orValue('')
    needs: *cluster
    normal: 15m
