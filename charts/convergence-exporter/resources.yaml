# What each system lists, and the flags that narrow it. Made by `make generate`.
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
  skip:
  - syncsets
- group: apps
  resources:
  - deployments
  within: --gatekeeper.namespace
  skip:
  - controllers
  - deployments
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
  skip:
  - services
- group: ''
  resources:
  - namespaces
  unless: --gatekeeper.audit-only
  skip:
  - namespaces
- group: admissionregistration.k8s.io
  resources:
  - validatingadmissionpolicies
  skip:
  - validatingadmissionpolicybindings
  - validatingadmissionpolicies
- group: admissionregistration.k8s.io
  resources:
  - validatingadmissionpolicybindings
  skip:
  - validatingadmissionpolicybindings
  - validatingadmissionpolicies
admission:
- group: admissionregistration.k8s.io
  resources:
  - validatingadmissionpolicies
  skip:
  - validatingadmissionpolicies
- group: admissionregistration.k8s.io
  resources:
  - validatingadmissionpolicybindings
  skip:
  - validatingadmissionpolicybindings
- group: admissionregistration.k8s.io
  resources:
  - mutatingadmissionpolicies
  skip:
  - mutatingadmissionpolicies
- group: admissionregistration.k8s.io
  resources:
  - mutatingadmissionpolicybindings
  skip:
  - mutatingadmissionpolicybindings
- group: admissionregistration.k8s.io
  resources:
  - validatingwebhookconfigurations
  skip:
  - validatingwebhookconfigurations
- group: admissionregistration.k8s.io
  resources:
  - mutatingwebhookconfigurations
  skip:
  - mutatingwebhookconfigurations
- group: ''
  resources:
  - namespaces
  skip:
  - namespaces
- group: ''
  resources:
  - services
  skip:
  - services
- group: discovery.k8s.io
  resources:
  - endpointslices
  skip:
  - endpointslices
  - services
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
  skip:
  - controllers
  - deployments
- group: apps
  resources:
  - statefulsets
  within: --namespace
  skip:
  - controllers
  - statefulsets
- group: apps
  resources:
  - deployments
  within: --namespace
  skip:
  - controllers
  - deployments
- group: apps
  resources:
  - statefulsets
  within: --namespace
  skip:
  - statefulsets
- group: ''
  resources:
  - pods
  within: --namespace
  skip:
  - pods
kudo:
- group: kudo.dev
  resources:
  - instances
  within: --namespace
- group: apps
  resources:
  - statefulsets
  within: --kudo.controller-namespace
  skip:
  - controllers
  - statefulsets
- group: kudo.dev
  resources:
  - operatorversions
  within: --namespace
  skip:
  - operatorversions
- group: apps
  resources:
  - deployments
  within: --namespace
  skip:
  - deployments
- group: apps
  resources:
  - statefulsets
  within: --namespace
  skip:
  - statefulsets
- group: apps
  resources:
  - daemonsets
  within: --namespace
  skip:
  - daemonsets
- group: admissionregistration.k8s.io
  resources:
  - mutatingwebhookconfigurations
  unless: --namespace
  skip:
  - mutatingwebhookconfigurations
  - controllers
kanister:
- group: cr.kanister.io
  resources:
  - actionsets
  within: --namespace
- group: apps
  resources:
  - deployments
  within: --namespace
  skip:
  - controllers
  - deployments
- group: ''
  resources:
  - pods
  within: --namespace
  skip:
  - controllers
  - pods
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
  skip:
  - clusteroperators
- group: machineconfiguration.openshift.io
  resources:
  - machineconfigs
  skip:
  - machineconfigs
- group: machineconfiguration.openshift.io
  resources:
  - kubeletconfigs
  skip:
  - kubeletconfigs
- group: machineconfiguration.openshift.io
  resources:
  - containerruntimeconfigs
  skip:
  - containerruntimeconfigs
- group: apps
  resources:
  - deployments
  names:
  - machine-config-operator
  - machine-config-controller
  skip:
  - controllers
  - deployments
- group: apps
  resources:
  - daemonsets
  names:
  - machine-config-daemon
  - machine-config-server
  skip:
  - controllers
  - daemonsets
