operator:
  title: Longhorn
  version: v1.12.1
  run: false
  namespaces: [longhorn-system]
  workloads:
    - {name: manager, kinds: [DaemonSet], selectors: [app=longhorn-manager]}
  blindSpots: The robustness of a detached volume is not known.

healthCheckExprs:
  - apiVersion: longhorn.io/v1beta2
    kind: Volume
    variables:
      robustness: status.?robustness.orValue('')
      attachment: status.?state.orValue('')
    rows:
      - {state: failed, reason: Faulted, when: robustness == 'faulted', says: none of its replicas is healthy}
      - {state: degraded, reason: NotScheduled, when: isFalse('Scheduled')}
      - {state: degraded, reason: ReplicasUnavailable, when: robustness == 'degraded', says: some of its replicas are not healthy}
      # A standby volume restores for as long as it exists.
      - {state: progressing, reason: Restoring, when: "!status.?isStandby.orValue(false) && isTrue('Restore')"}
      - {state: converged, reason: Healthy, when: attachment == 'attached' && robustness == 'healthy'}
      - {state: converged, reason: Detached, when: attachment == 'detached'}
    needs: ref('Node', metadata.namespace, status.?currentNodeID.orValue(''))
    normal: "isTrue('Restore') ? 6 * 3600 : 120"

  - apiVersion: longhorn.io/v1beta2
    kind: Node
    variables:
      disks: status.?diskStatus.orValue({})
      broken: disks.filter(name, disks[name].?conditions.orValue([]).exists(c, c.type == 'Ready' && c.status == 'False'))
    rows:
      - {state: failed, reason: NotReady, when: isFalse('Ready')}
      - {state: degraded, reason: DiskNotReady, when: size(broken) > 0, says: some of its disks are not ready, message: broken}
      - {state: converged, reason: Ready, when: isTrue('Ready')}
    normal: 10m

  - apiVersion: longhorn.io/v1beta2
    kind: BackupTarget
    rows:
      - {state: converged, reason: Exists, when: "!has(spec.backupTargetURL)", says: it names no target}
      - {state: converged, reason: Available, when: status.?available.orValue(false)}
      - {state: failed, reason: Unavailable, when: has(status.available)}
    message: messageOf('Unavailable')
    normal: 10m

  - apiVersion: longhorn.io/v1beta2
    kind: Backup
    facts:
      completedFor: "status.state == 'Completed' ? metadata.labels['backup-volume'] : ''"
    rows:
      - {state: failed, reason: RunFailed, when: status.?state.orValue('') == 'Error', says: it failed}
      - {state: converged, reason: Completed, when: status.?state.orValue('') == 'Completed'}
    message: status.?error.orValue('')
    progress: "state() == 'converged' ? 1.0 : share(status.?progress.orValue(0), 100)"
    needs: ref('BackupTarget', metadata.namespace, status.?backupTargetName.orValue(spec.?backupTargetName.orValue('')))
    superseded: >-
      newest('Backup', metadata.namespace, 'completedFor', metadata.?labels[?'backup-volume'].orValue('')).?order.orValue(0)
      > seconds(metadata.?creationTimestamp.orValue(''))
    normal: 6h
