# Rules for kinds that follow no convention. Use them with --rules, and see docs/systems/custom.md.
# Each was checked against its project's API types.

# Argo CD. An Application that is healthy but out of sync does not run what Git declares.
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  inProgress: >-
    status.?operationState.?phase.orValue('') in ['Running', 'Terminating']
  failed: >-
    status.?health.?status.orValue('') == 'Missing'
    || status.?conditions.orValue([]).exists(c, c.type == 'InvalidSpecError')
  degraded: >-
    status.?health.?status.orValue('') == 'Degraded'
    || status.?sync.?status.orValue('') == 'OutOfSync'
    || status.?conditions.orValue([]).exists(c, c.type.endsWith('Error'))
  current: >-
    status.?health.?status.orValue('') in ['Healthy', 'Suspended']
    && status.?sync.?status.orValue('') == 'Synced'
  message: >-
    (['health ' + status.?health.?status.orValue('Unknown'),
      'sync ' + status.?sync.?status.orValue('Unknown')]
     + status.?conditions.orValue([]).map(c, c.?message.orValue(c.type))).join(', ')

# Velero. A Backup that failed stays failed until it expires, even after a later one succeeds.
- apiVersion: velero.io/v1
  kind: Backup
  failed: status.?phase.orValue('New') in ['Failed', 'FailedValidation']
  degraded: status.?phase.orValue('New').endsWith('PartiallyFailed')
  current: status.?phase.orValue('New') == 'Completed'
  # Velero leaves a count of 0 out. A share that is not a number counts as not known.
  progress: >-
    double(status.?progress.?itemsBackedUp.orValue(0))
    / double(status.?progress.?totalItems.orValue(0))
  message: >-
    ([status.?phase.orValue('New')] + status.?validationErrors.orValue([])
     + (has(status.failureReason) ? [status.failureReason] : [])).join(': ')

# CloudNativePG. Its phase is a sentence. A cluster that hibernates on purpose runs no instance.
- apiVersion: postgresql.cnpg.io/v1
  kind: Cluster
  failed: >-
    status.?phase.orValue('')
    .matches('unrecoverable|^Invalid cluster|^Unable to create|invalid image catalog')
  degraded: >-
    status.?phase.orValue('').matches('^Cluster cannot|^Failing over|^Waiting for user')
  current: >-
    status.?phase.orValue('') == 'Cluster in healthy state'
    && status.?readyInstances.orValue(0) >= spec.instances
    || status.?conditions.orValue([]).exists(c, c.type == 'cnpg.io/hibernation' && c.status == 'True')
  progress: double(status.?readyInstances.orValue(0)) / double(spec.instances)
  message: >-
    status.?phase.orValue('no phase yet')
    + (has(status.phaseReason) ? ': ' + status.phaseReason : '')
