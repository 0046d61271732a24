# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: velero.io}]}

- apiVersion: velero.io/v1
  kind: BackupStorageLocationList
  items:
    - metadata: {name: main, namespace: v}
      expect: converged Available
      spec: {default: true}
      status: {phase: Available}
    - metadata: {name: far, namespace: v}
      expect: failed Unavailable
      status: {phase: Unavailable}

- apiVersion: velero.io/v1
  kind: ScheduleList
  items:
    - metadata: {name: mended, namespace: v}
      expect: converged Enabled
      spec: {schedule: "@every 24h"}
      status: {phase: Enabled, lastBackup: "2026-06-01T11:58:00Z"}
    - metadata: {name: monthly, namespace: v}
      expect: converged Enabled
      spec: {schedule: "CRON_TZ=America/Los_Angeles 0 9 1 * ?"}
      status: {phase: Enabled, lastBackup: "2026-05-01T16:00:00Z"}
    - metadata: {name: stopped, namespace: v}
      expect: degraded Overdue under Backup/hung
      spec: {schedule: "@daily"}
      status: {phase: Enabled, lastBackup: "2026-05-01T00:00:00Z"}
    - metadata: {name: blocked, namespace: v}
      expect: degraded QueueBlocked under Backup/hung
      spec: {schedule: "@hourly"}
      status: {phase: Enabled, lastBackup: "2026-06-01T11:58:00Z"}
    - metadata: {name: failing, namespace: v}
      expect: failed LastBackupFailed
      spec: {schedule: "@hourly"}
      status: {phase: Enabled, lastBackup: "2026-06-01T11:58:00Z"}
    - metadata: {name: empty, namespace: v}
      expect: degraded LastBackupIncomplete
      spec: {schedule: "@hourly"}
      status: {phase: Enabled, lastBackup: "2026-06-01T11:58:00Z"}
    - metadata: {name: misplaced, namespace: v}
      expect: degraded LocationMissing
      spec: {schedule: "@hourly", template: {storageLocation: gone}}
      status: {phase: Enabled, lastBackup: "2026-06-01T11:58:00Z"}
    - metadata: {name: invalid, namespace: v}
      expect: failed Invalid
      spec: {schedule: often}
      status: {phase: FailedValidation}

- apiVersion: velero.io/v1
  kind: BackupList
  items:
    - metadata: {name: mended-1, namespace: v, generation: 5, labels: {velero.io/schedule-name: mended}}
      expect: failed RunFailed superseded
      status: {phase: Failed, startTimestamp: "2026-05-01T00:00:00Z"}
    - metadata: {name: mended-2, namespace: v, generation: 5, labels: {velero.io/schedule-name: mended}}
      expect: converged Completed
      status: {phase: Completed, startTimestamp: "2026-06-01T11:58:00Z", progress: {totalItems: 3}}
    - metadata: {name: mended-elsewhere, namespace: v, generation: 1, labels: {velero.io/schedule-name: mended}}
      expect: failed RunFailed superseded
      spec: {storageLocation: far}
      status: {phase: Failed, startTimestamp: "2026-06-01T11:59:00Z"}
    - metadata: {name: failing-1, namespace: v, generation: 5, labels: {velero.io/schedule-name: failing}}
      expect: failed RunFailed under Schedule/failing
      status: {phase: Failed, startTimestamp: "2026-06-01T11:58:00Z"}
    - metadata: {name: empty-1, namespace: v, generation: 5, labels: {velero.io/schedule-name: empty}}
      expect: degraded NoItems under Schedule/empty
      status: {phase: Completed, startTimestamp: "2026-06-01T11:58:00Z", progress: {}}
    - metadata: {name: hung, namespace: v}
      expect: progressing Running
      status: {phase: InProgress}
    - metadata: {name: blocked-1, namespace: v, generation: 5, labels: {velero.io/schedule-name: blocked}}
      expect: progressing Running under Backup/hung
      status: {phase: Queued}
    - metadata: {name: blocked-2, namespace: v, generation: 5, labels: {velero.io/schedule-name: blocked}}
      expect: progressing Running under Backup/hung
      status: {phase: Queued}

- apiVersion: velero.io/v1
  kind: RestoreList
  items:
    - metadata: {name: today, namespace: v}
      expect: degraded PartiallyFailed
      status: {phase: PartiallyFailed, errors: 2, completionTimestamp: "2026-06-01T11:58:00Z"}
    - metadata: {name: last-month, namespace: v}
      expect: failed RunFailed superseded
      status: {phase: Failed, completionTimestamp: "2026-05-01T00:00:00Z"}
