# What the catalog of operators lists. Made by `make generate`.
kinds:
- group: acme.cert-manager.io
  resources:
  - challenges
  - orders
  within: --namespace
- group: addons.cluster.x-k8s.io
  resources:
  - clusterresourcesets
  within: --namespace
- group: agent.k8s.elastic.co
  resources:
  - agents
  within: --namespace
- group: apiextensions.crossplane.io
  resources:
  - compositeresourcedefinitions
  - compositions
  - environmentconfigs
  within: --namespace
- group: apm.k8s.elastic.co
  resources:
  - apmservers
  within: --namespace
- group: argoproj.io
  resources:
  - analysisruns
  - analysistemplates
  - applications
  - applicationsets
  - appprojects
  - clusteranalysistemplates
  - experiments
  - rollouts
  within: --namespace
- group: beat.k8s.elastic.co
  resources:
  - beats
  within: --namespace
- group: bootstrap.cluster.x-k8s.io
  resources:
  - kubeadmconfigtemplates
  within: --namespace
- group: ceph.rook.io
  resources:
  - cephblockpools
  - cephclusters
  - cephfilesystems
  - cephobjectstores
  - cephobjectstoreusers
  within: --namespace
- group: cert-manager.io
  resources:
  - certificaterequests
  - certificates
  - clusterissuers
  - issuers
  within: --namespace
- group: cluster.x-k8s.io
  resources:
  - clusters
  - machinedeployments
  - machinehealthchecks
  - machinepools
  - machines
  - machinesets
  within: --namespace
- group: controlplane.cluster.x-k8s.io
  resources:
  - kubeadmcontrolplanes
  - kubeadmcontrolplanetemplates
  within: --namespace
- group: elasticsearch.k8s.elastic.co
  resources:
  - elasticsearches
  within: --namespace
- group: extensions.istio.io
  resources:
  - wasmplugins
  within: --namespace
- group: external-secrets.io
  resources:
  - clusterexternalsecrets
  - clusterpushsecrets
  - clustersecretstores
  - externalsecrets
  - pushsecrets
  - secretstores
  within: --namespace
- group: gateway.networking.k8s.io
  resources:
  - backendtlspolicies
  - gatewayclasses
  - gateways
  - grpcroutes
  - httproutes
  - listenersets
  - referencegrants
  - tcproutes
  - tlsroutes
  - udproutes
  within: --namespace
- group: generators.external-secrets.io
  resources:
  - acraccesstokens
  - cloudsmithaccesstokens
  - clustergenerators
  - ecrauthorizationtokens
  - fakes
  - gcraccesstokens
  - githubaccesstokens
  - grafanas
  - mfas
  - passwords
  - quayaccesstokens
  - sshkeys
  - stssessiontokens
  - uuids
  - vaultdynamicsecrets
  - webhooks
  within: --namespace
- group: helm.toolkit.fluxcd.io
  resources:
  - helmreleases
  within: --namespace
- group: image.toolkit.fluxcd.io
  resources:
  - imagepolicies
  - imagerepositories
  - imageupdateautomations
  within: --namespace
- group: kafka.strimzi.io
  resources:
  - kafkabridges
  - kafkaconnectors
  - kafkaconnects
  - kafkamirrormaker2s
  - kafkanodepools
  - kafkarebalances
  - kafkas
  - kafkatopics
  - kafkausers
  within: --namespace
- group: karpenter.k8s.aws
  resources:
  - ec2nodeclasses
  within: --namespace
- group: karpenter.sh
  resources:
  - nodeclaims
  - nodepools
  within: --namespace
- group: keda.sh
  resources:
  - clustertriggerauthentications
  - scaledjobs
  - scaledobjects
  - triggerauthentications
  within: --namespace
- group: kibana.k8s.elastic.co
  resources:
  - kibanas
  within: --namespace
- group: kustomize.toolkit.fluxcd.io
  resources:
  - kustomizations
  within: --namespace
- group: kyverno.io
  resources:
  - cleanuppolicies
  - clustercleanuppolicies
  - clusterpolicies
  - policies
  - policyexceptions
  within: --namespace
- group: logstash.k8s.elastic.co
  resources:
  - logstashes
  within: --namespace
- group: longhorn.io
  resources:
  - backups
  - backuptargets
  - nodes
  - volumes
  within: --namespace
- group: monitoring.coreos.com
  resources:
  - alertmanagerconfigs
  - alertmanagers
  - podmonitors
  - probes
  - prometheusagents
  - prometheuses
  - prometheusrules
  - scrapeconfigs
  - servicemonitors
  - thanosrulers
  within: --namespace
- group: networking.istio.io
  resources:
  - destinationrules
  - envoyfilters
  - gateways
  - proxyconfigs
  - serviceentries
  - sidecars
  - virtualservices
  - workloadentries
  - workloadgroups
  within: --namespace
- group: notification.toolkit.fluxcd.io
  resources:
  - alerts
  - providers
  - receivers
  within: --namespace
- group: operators.coreos.com
  resources:
  - catalogsources
  - clusterserviceversions
  - installplans
  - subscriptions
  within: --namespace
- group: pkg.crossplane.io
  resources:
  - configurationrevisions
  - configurations
  - deploymentruntimeconfigs
  - functionrevisions
  - functions
  - providerrevisions
  - providers
  within: --namespace
- group: policies.kyverno.io
  resources:
  - deletingpolicies
  - generatingpolicies
  - imagevalidatingpolicies
  - mutatingpolicies
  - namespaceddeletingpolicies
  - namespacedgeneratingpolicies
  - namespacedimagevalidatingpolicies
  - namespacedmutatingpolicies
  - namespacedvalidatingpolicies
  - policyexceptions
  - validatingpolicies
  within: --namespace
- group: postgresql.cnpg.io
  resources:
  - backups
  - clusters
  - databases
  - poolers
  - publications
  - scheduledbackups
  - subscriptions
  within: --namespace
- group: security.istio.io
  resources:
  - authorizationpolicies
  - peerauthentications
  - requestauthentications
  within: --namespace
- group: serving.knative.dev
  resources:
  - configurations
  - domainmappings
  - revisions
  - routes
  - services
  within: --namespace
- group: serving.kserve.io
  resources:
  - clusterservingruntimes
  - inferenceservices
  - servingruntimes
  within: --namespace
- group: source.toolkit.fluxcd.io
  resources:
  - buckets
  - externalartifacts
  - gitrepositories
  - helmcharts
  - helmrepositories
  - ocirepositories
  within: --namespace
- group: stackconfigpolicy.k8s.elastic.co
  resources:
  - stackconfigpolicies
  within: --namespace
- group: telemetry.istio.io
  resources:
  - telemetries
  within: --namespace
- group: velero.io
  resources:
  - backuprepositories
  - backups
  - backupstoragelocations
  - restores
  - schedules
  - volumesnapshotlocations
  within: --namespace
workloads:
- group: apps
  resources:
  - daemonsets
  skip:
  - controllers
  - daemonsets
  unless: --namespace
- group: apps
  resources:
  - deployments
  skip:
  - controllers
  - deployments
  unless: --namespace
- group: apps
  resources:
  - statefulsets
  skip:
  - controllers
  - statefulsets
  unless: --namespace
lookups:
- group: admissionregistration.k8s.io
  resources:
  - validatingwebhookconfigurations
  skip:
  - validatingwebhookconfigurations
  unless: --namespace
- group: admissionregistration.k8s.io
  resources:
  - mutatingwebhookconfigurations
  skip:
  - mutatingwebhookconfigurations
  unless: --namespace
- group: ''
  resources:
  - namespaces
  skip:
  - namespaces
  unless: --namespace
- group: ''
  resources:
  - services
  skip:
  - services
  unless: --namespace
- group: discovery.k8s.io
  resources:
  - endpointslices
  skip:
  - endpointslices
  - services
  unless: --namespace
- group: admissionregistration.k8s.io
  resources:
  - validatingadmissionpolicybindings
  skip:
  - validatingadmissionpolicybindings
  unless: --namespace
- group: admissionregistration.k8s.io
  resources:
  - mutatingadmissionpolicybindings
  skip:
  - mutatingadmissionpolicybindings
  unless: --namespace
