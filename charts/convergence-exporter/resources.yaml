# What each system reads, and the flags that narrow it. Made by `make generate`.
gatekeeper:
- group: templates.gatekeeper.sh
  resources:
  - constrainttemplates
- group: constraints.gatekeeper.sh
  resources:
  - '*'
- group: mutations.gatekeeper.sh
  resources:
  - assign
  - assignmetadata
  - assignimage
  - modifyset
- group: expansion.gatekeeper.sh
  resources:
  - expansiontemplate
- group: config.gatekeeper.sh
  resources:
  - configs
- group: externaldata.gatekeeper.sh
  resources:
  - providers
- group: syncset.gatekeeper.sh
  resources:
  - syncsets
- group: apps
  resources:
  - deployments
  within: --gatekeeper.namespace
- group: ''
  resources:
  - pods
  within: --gatekeeper.namespace
- group: status.gatekeeper.sh
  resources:
  - constrainttemplatepodstatuses
  within: --gatekeeper.namespace
- group: status.gatekeeper.sh
  resources:
  - constraintpodstatuses
  within: --gatekeeper.namespace
- group: status.gatekeeper.sh
  resources:
  - mutatorpodstatuses
  within: --gatekeeper.namespace
- group: status.gatekeeper.sh
  resources:
  - expansiontemplatepodstatuses
  within: --gatekeeper.namespace
- group: status.gatekeeper.sh
  resources:
  - configpodstatuses
  within: --gatekeeper.namespace
- group: status.gatekeeper.sh
  resources:
  - providerpodstatuses
  within: --gatekeeper.namespace
- group: admissionregistration.k8s.io
  resources:
  - validatingwebhookconfigurations
  unless: --gatekeeper.audit-only
- group: admissionregistration.k8s.io
  resources:
  - mutatingwebhookconfigurations
  unless: --gatekeeper.audit-only
- group: ''
  resources:
  - services
  within: --gatekeeper.namespace
  unless: --gatekeeper.audit-only
- group: ''
  resources:
  - namespaces
  unless: --gatekeeper.audit-only
- group: admissionregistration.k8s.io
  resources:
  - validatingadmissionpolicies
- group: admissionregistration.k8s.io
  resources:
  - validatingadmissionpolicybindings
seldon:
- group: mlops.seldon.io
  resources:
  - models
  within: --namespace
- group: mlops.seldon.io
  resources:
  - servers
  within: --namespace
- group: mlops.seldon.io
  resources:
  - pipelines
  within: --namespace
- group: mlops.seldon.io
  resources:
  - experiments
  within: --namespace
- group: apps
  resources:
  - deployments
  within: --seldon.controller-namespace
- group: apps
  resources:
  - statefulsets
  within: --namespace
kudo:
- group: kudo.dev
  resources:
  - instances
  within: --namespace
- group: apps
  resources:
  - statefulsets
  within: --kudo.controller-namespace
kanister:
- group: cr.kanister.io
  resources:
  - actionsets
  within: --namespace
- group: apps
  resources:
  - deployments
  within: --namespace
mco:
- group: machineconfiguration.openshift.io
  resources:
  - machineconfignodes
- group: machineconfiguration.openshift.io
  resources:
  - machineconfigpools
- group: operator.openshift.io
  resources:
  - machineconfigurations
- group: config.openshift.io
  resources:
  - clusteroperators
  names:
  - machine-config
- group: apps
  resources:
  - deployments
  names:
  - machine-config-operator
  - machine-config-controller
- group: apps
  resources:
  - daemonsets
  names:
  - machine-config-daemon
  - machine-config-server
- group: machineconfiguration.openshift.io
  resources:
  - machineconfigs
