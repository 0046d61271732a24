# The conditions of each Certificate, which is the usual use of CustomResourceState.
kind: CustomResourceStateMetrics
spec:
  resources:
    - groupVersionKind: {group: cert-manager.io, version: v1, kind: Certificate}
      labelsFromPath: {name: [metadata, name], namespace: [metadata, namespace]}
      metrics:
        - name: certificate_condition
          help: Whether each condition is true.
          each:
            type: Gauge
            gauge:
              path: [status, conditions]
              labelsFromPath: {type: [type], reason: [reason]}
              valueFrom: [status]
