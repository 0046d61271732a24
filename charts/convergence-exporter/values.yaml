image:
  # No image is published yet. docs/deployment.md shows how to build and push one.
  registry: ""
  repository: convergence-exporter
  # The chart's appVersion if empty.
  tag: ""
  # As in sha256:..., to pin the image whatever its tag points to.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
fullnameOverride: ""
# Added to every object.
commonLabels: {}

# Replicas share nothing and give the same answers.
replicaCount: 2
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# Empty for all systems. `custom` is the catalog of operators. RBAC, rules and dashboards follow this list.
systems: []
# Empty for all namespaces. Otherwise Seldon, KUDO, Kanister, the catalog and `kinds` get Roles there,
# and no more.
namespaces: []
# Checks to waive: probe, controllers, params, or a plural such as services. Their reads are not granted.
skip: []
# Kinds not to read or judge, each as PLURAL.GROUP or "*.GROUP". The catalog's are not granted.
excludeKinds: []
# More kinds to judge, each as PLURAL.GROUP. See docs/systems/custom.md.
kinds: []
# The same, for those that are cluster-scoped. It matters only when `namespaces` is set.
clusterScopedKinds: []
# CEL rules, as a list or as a file's text. See docs/rules.md.
rules: []
gatekeeper:
  # Set it, and Pods, Deployments and Services can be read there alone instead of in the whole cluster.
  namespace: ""
  podSelector: gatekeeper.sh/operation
  webhookSelector: gatekeeper.sh/system=yes
  auditOnly: false
  # The webhook is tested with a dry run each minute, for which there is a Role in this namespace,
  # or else in default. Set it if the webhook does not cover that. See docs/systems/gatekeeper.md.
  probe: ""
  # Each controllerSelector finds that operator's workloads, if its installer labels them otherwise.
  controllerSelector: ""
admission:
  # The kinds that your admission policies take as params, each as PLURAL.GROUP. They are granted in
  # the whole cluster; for less, bind a Role with resourceNames. Only their metadata is read.
  paramKinds: []
seldon:
  # Where the operator runs, so that Deployments can be read there alone. If this is empty it is
  # looked for in `namespaces`, and if that is empty too, in the whole cluster. Not finding it is
  # a problem, so set this if you set `namespaces` and it runs elsewhere.
  controllerNamespaces: []
  controllerSelector: ""
kudo:
  # As for Seldon.
  controllerNamespaces: []
  controllerSelector: ""
kanister:
  controllerSelector: ""
  # Options of an action that do not make a run different work, such as a timestamp.
  ignoreOptions: []
# Kubernetes labels to export in convergence_labels, and to put on the alerts about each object.
# Where an object lacks one, its namespace's counts.
objectLabels: []
log:
  level: info
  format: json
extraArgs: []
# As in a container: entries with a name, and a value or valueFrom.
env: []
# The address at which people open the status page. Alerts and dashboards then link to it.
# Setting it opens the page to every pod, unless webConfig or networkPolicy restricts that.
externalUrl: ""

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
  # More rules for the ClusterRole, for what extraArgs makes the exporter read.
  extraRules: []
serviceAccount:
  create: true
  name: ""
  annotations: {}
service:
  port: 10074
  annotations: {}
networkPolicy:
  enabled: false
  # The peers that may reach the exporter's port. Empty for any.
  from: []
  # Egress rules, which must let it reach the API server. Empty to leave egress alone.
  egress: []

# The name of your kube-prometheus-stack release, which takes only the ServiceMonitors and rules
# that have it as their label `release`.
prometheusRelease: ""
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  # 0 for none. A scrape past it fails whole, so allow 10 series for each object and room to grow.
  sampleLimit: 0
  # Merged into the endpoint: basicAuth, tlsConfig, relabelings and so on.
  endpoint: {}

prometheusRule:
  enabled: false
  labels: {}
  # Added to every alert.
  alertLabels: {}
  alertAnnotations: {}
  # Where your copy of this repository can be read. It is put before docs/runbooks.md.
  # Without it, runbook links lead to externalUrl.
  runbookBaseUrl: ""
  # By alert name, for example:
  #   GatekeeperUnderEnforced: {for: 10m, labels: {team: platform}, annotations: {owner: ann}}
  #   GatekeeperAuditDown: {enabled: false}
  alerts: {}

dashboards:
  enabled: false
  # The release's namespace if empty.
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}
  # Grafana's address, which makes each alert's dashboard_url absolute.
  grafanaUrl: ""

podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
# Empty to prefer separate nodes. One with no labelSelector gets the exporter's own.
topologySpreadConstraints: []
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
