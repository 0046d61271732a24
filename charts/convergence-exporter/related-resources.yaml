# What the verdicts on a core kind also list. Made by `make generate`.
deployments.apps:
- group: ''
  resources:
  - pods
  skip:
  - pods
  within: --namespace
- group: apps
  resources:
  - replicasets
  skip:
  - replicasets
  within: --namespace
statefulsets.apps:
- group: ''
  resources:
  - pods
  skip:
  - pods
  within: --namespace
daemonsets.apps:
- group: ''
  resources:
  - pods
  skip:
  - pods
  within: --namespace
replicasets.apps:
- group: ''
  resources:
  - pods
  skip:
  - pods
  within: --namespace
jobs.batch:
- group: ''
  resources:
  - pods
  skip:
  - pods
  within: --namespace
persistentvolumeclaims:
- group: storage.k8s.io
  resources:
  - storageclasses
  skip:
  - storageclasses
services:
- group: discovery.k8s.io
  resources:
  - endpointslices
  skip:
  - endpointslices
  within: --namespace
- group: apps
  resources:
  - deployments
  skip:
  - deployments
  within: --namespace
- group: apps
  resources:
  - statefulsets
  skip:
  - statefulsets
  within: --namespace
- group: apps
  resources:
  - daemonsets
  skip:
  - daemonsets
  within: --namespace
