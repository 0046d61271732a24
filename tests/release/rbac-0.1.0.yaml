# What the chart of release 0.1.0 let the exporter list and watch.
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
kudo:
- group: kudo.dev
  resources:
  - instances
  within: --namespace
kanister:
- group: cr.kanister.io
  resources:
  - actionsets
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
