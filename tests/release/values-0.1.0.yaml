image:
  # No image is published. docs/deployment.md shows how to build and push one.
  repository: convergence-exporter
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
fullnameOverride: ""

# Replicas share nothing and give the same answers.
replicaCount: 2
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# Empty for all systems. RBAC, rules and dashboards follow this list.
systems: []
# Empty for all namespaces. Otherwise Seldon, KUDO and Kanister get Roles there, and no more.
namespaces: []
gatekeeper:
  # Set it, and Pods can be read there alone instead of in the whole cluster.
  namespace: ""
  podSelector: gatekeeper.sh/operation
  webhookSelector: gatekeeper.sh/system=yes
  auditOnly: false
# Kubernetes labels to export in convergence_labels.
objectLabels: []
log:
  level: info
  format: json
extraArgs: []

# Sized from docs/performance.md: the request fits 10,000 objects, and the limit 50,000.
resources:
  requests:
    cpu: 20m
    memory: 128Mi
  limits:
    memory: 512Mi

webConfig:
  # A Secret with the key web-config.yaml and the files that it names. See docs/access.md.
  existingSecret: ""
  # Whether that file turns TLS on, and whether it requires client certificates. The probes
  # and the ServiceMonitor need to know.
  tls: false
  clientCertificates: false

rbac:
  create: true
serviceAccount:
  create: true
  name: ""
service:
  port: 10074

serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  # Merged into the endpoint: basicAuth, tlsConfig, relabelings and so on.
  endpoint: {}

prometheusRule:
  enabled: false
  labels: {}
  # Added to every alert.
  alertLabels: {}
  # Where your copy of this repository can be read. It is put before docs/runbooks.md.
  runbookBaseUrl: ""
  # By alert name, for example:
  #   GatekeeperUnderEnforced: {for: 10m, labels: {team: platform}}
  #   GatekeeperAuditDown: {enabled: false}
  alerts: {}

dashboards:
  enabled: false
  # The release's namespace if empty.
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}

podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# No user is named, so that OpenShift can assign one. The image's own is not root.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
