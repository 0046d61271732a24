operator:
  title: Velero
  version: v1.18.1
  run: true
  namespaces: [velero, openshift-adp]
  workloads:
    - {name: server, selectors: [component=velero]}
  blindSpots: >-
    An available location proves no right to write. A selector that matches nothing still saves the
    Namespace, and looks well.

# These kinds have no status subresource, so every write of a status raises their generation.
healthCheckExprs:
  - apiVersion: velero.io/v1
    kind: Backup
    # One that ended at generation 1 was synced from a store, which other clusters may write to.
    facts:
      order: seconds(status.?startTimestamp.orValue(metadata.creationTimestamp))
      phase: status.phase
      queuedFor: "status.phase == 'Queued' ? metadata.labels['velero.io/schedule-name'] : ''"
      endedFor: >-
        !(status.phase in ['Completed', 'PartiallyFailed', 'Failed', 'FailedValidation']) ? ''
        : metadata.labels['velero.io/schedule-name'] + (metadata.generation == 1 ? '/' + spec.?storageLocation.orValue('default') : '')
      isEmpty: status.phase == 'Completed' && size(status.progress) == 0
      why: &why >-
        ([?status.?failureReason] + status.?validationErrors.orValue([])
         + (has(status.errors) ? [string(status.errors) + ' errors are in its log'] : [])).join('; ')
    variables:
      phase: &phase status.?phase.orValue('New')
      hasEnded: &hasEnded "phase in ['Completed', 'PartiallyFailed', 'Failed', 'FailedValidation']"
      defaultLocation: &defaultLocation newest('BackupStorageLocation', metadata.namespace, 'role', 'default').?name.orValue('default')
      scheduleName: metadata.?labels[?'velero.io/schedule-name'].orValue('')
      schedule: get('Schedule', metadata.namespace, scheduleName)
      location: schedule.?location.orValue(defaultLocation)
      latest: &latest >-
        cel.bind(own, newest('Backup', metadata.namespace, 'endedFor', scheduleName),
        cel.bind(synced, newest('Backup', metadata.namespace, 'endedFor', scheduleName + '/' + location),
          synced.?order.orValue(-1) > own.?order.orValue(-1) ? synced : own))
      isOld: &isOld >-
        state() != 'converged'
        && passed(seconds(status.?completionTimestamp.orValue(metadata.?creationTimestamp.orValue(''))) + 86400)
    rows: &runRows
      - {state: failed, reason: RunFailed, when: "phase in ['Failed', 'FailedValidation']", says: it failed}
      - {state: degraded, reason: PartiallyFailed, when: phase.endsWith('PartiallyFailed'), says: part of it failed}
      - {state: degraded, reason: NoItems, when: phase == 'Completed' && has(status.progress) && size(status.progress) == 0, says: it completed with no items}
      - {state: converged, reason: Completed, when: phase == 'Completed'}
      - {state: progressing, reason: Running, says: it has not ended, message: phase}
    message: *why
    progress: share(status.?progress.?itemsBackedUp.orValue(0), status.?progress.?totalItems.orValue(0))
    needs: >-
      (phase == 'Queued' ? refs('Backup', metadata.namespace, 'phase', 'InProgress') : [])
      + ref('BackupStorageLocation', metadata.namespace, spec.?storageLocation.orValue(defaultLocation))
      + (hasEnded && !has(schedule.isPaused) ? ref('Schedule', metadata.namespace, scheduleName) : [])
    superseded: >-
      hasEnded && (
        metadata.generation == 1 && (!has(schedule.name) || spec.?storageLocation.orValue('default') != location)
        || scheduleName != '' && latest.?name.orValue(metadata.name) != metadata.name
        || !has(schedule.name) && isOld)
    normal: 4h

  - apiVersion: velero.io/v1
    kind: Restore
    variables:
      phase: *phase
      hasEnded: *hasEnded
      isOld: *isOld
    rows: *runRows
    message: *why
    progress: share(status.?progress.?itemsRestored.orValue(0), status.?progress.?totalItems.orValue(0))
    superseded: hasEnded && isOld
    normal: 4h

  - apiVersion: velero.io/v1
    kind: Schedule
    facts:
      location: spec.template.storageLocation
      isPaused: spec.paused
    variables:
      scheduleName: metadata.name
      defaultLocation: *defaultLocation
      location: spec.?template.?storageLocation.orValue(defaultLocation)
      latest: *latest
      lastResult: latest.?phase.orValue('')
      # lastBackup marks the creation of a Backup, and not its success.
      due: >-
        cel.bind(times, [?metadata.?creationTimestamp, ?status.?lastBackup, ?status.?lastSkipped].map(t, seconds(t)),
          size(times) == 0 ? 0 : nextRun(spec.schedule, times.filter(one, times.all(other, one >= other))[0]))
      isOverdue: status.?phase.orValue('') != 'FailedValidation' && due > 0 && passed(due + 300)
      isBlocked: count('Backup', metadata.namespace, 'queuedFor', metadata.name) > 1
    rows:
      - {state: failed, reason: Invalid, when: status.?phase.orValue('') == 'FailedValidation', says: it is not valid, message: "status.?validationErrors.orValue([])", final: true}
      - {state: failed, reason: LastBackupFailed, when: "lastResult in ['Failed', 'FailedValidation']", says: its newest Backup failed, message: &last "[latest.name, latest.?why.orValue('')]"}
      - {state: degraded, reason: LastBackupIncomplete, when: lastResult == 'PartiallyFailed' || has(latest.isEmpty), says: its newest Backup failed in part or holds nothing, message: *last}
      - {state: degraded, reason: Overdue, when: isOverdue, says: it has not started a Backup in time, message: "'one was due at ' + string(timestamp(due))"}
      - {state: degraded, reason: QueueBlocked, when: isBlocked, says: its Backups are piling up in the queue}
      - state: degraded
        reason: LocationMissing
        when: missing('BackupStorageLocation', metadata.namespace, spec.?template.?storageLocation.orValue(''))
        says: its location does not exist
        message: location
      - {state: converged, reason: Enabled, when: status.?phase.orValue('') == 'Enabled'}
    needs: >-
      (isOverdue || isBlocked ? refs('Backup', metadata.namespace, 'phase', 'InProgress') : [])
      + ref('BackupStorageLocation', metadata.namespace, location)
    normal: 5m

  - apiVersion: velero.io/v1
    kinds: [BackupStorageLocation, BackupRepository]
    facts:
      role: "spec['default'] ? 'default' : ''"
    rows:
      - {state: failed, reason: Unavailable, when: "status.?phase.orValue('') in ['Unavailable', 'NotReady']"}
      - {state: converged, reason: Available, when: "status.?phase.orValue('') in ['Available', 'Ready']"}
    message: status.?message.orValue('')
    needs: ref('BackupStorageLocation', metadata.namespace, spec.?backupStorageLocation.orValue(''))
    normal: 5m

  - apiVersion: velero.io/v1
    kind: VolumeSnapshotLocation
    static: true
