healthCheckExprs:
  - apiVersion: example.com/v1
    kind: Database
    inProgress: status.phase == 'Creating'
    failed: status.phase == 'Broken'
    degraded: status.onlineShards < spec.shards
    current: status.phase == 'Online'
    progress: double(status.onlineShards) / double(spec.shards)
    message: status.note
