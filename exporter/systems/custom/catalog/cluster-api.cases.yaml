# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: cluster.x-k8s.io}]}

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: ClusterList
  items:
    - metadata: {name: north, namespace: a}
      expect: converged Available
      status: {observedGeneration: 1, controlPlane: {desiredReplicas: 3, readyReplicas: 3}, conditions: [{type: Available, status: "True"}]}
    - metadata: {name: south, namespace: a}
      expect: failed Unavailable
      status: {conditions: [{type: Available, status: "False"}, {type: RemoteConnectionProbe, status: "False"}]}
    - metadata: {name: new, namespace: a}
      expect: progressing RollingOut
      status: {phase: Provisioning, conditions: [{type: Available, status: "False"}]}
    - metadata: {name: paused, namespace: a}
      expect: progressing Paused
      status: {conditions: [{type: Available, status: "True"}, {type: Paused, status: "True"}]}

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeploymentList
  items:
    - metadata: {name: south-0, namespace: a}
      expect: failed Unavailable under Cluster/south
      spec: {clusterName: south}
      status: {conditions: [{type: Available, status: "False"}]}
    - metadata: {name: repairing, namespace: a}
      expect: degraded Remediating
      status: {conditions: [{type: Available, status: "True"}, {type: Remediating, status: "True"}]}
    - metadata: {name: north-0, namespace: a}
      expect: degraded MachinesUnavailable under Machine/broken
      spec: {replicas: 3}
      status: {observedGeneration: 1, readyReplicas: 2, conditions: [{type: Available, status: "True"}]}

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSetList
  items:
    - metadata: {name: north-0-x, namespace: a, labels: {cluster.x-k8s.io/deployment-name: north-0}}
      expect: degraded MachinesUnavailable under Machine/broken
      status: {conditions: [{type: MachinesReady, status: "False"}]}

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineList
  items:
    - metadata: {name: broken, namespace: a, ownerReferences: [{kind: MachineSet, name: north-0-x}]}
      expect: degraded NotReady
      status: {phase: Running, conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: lost, namespace: a}
      expect: failed ProvisioningFailed
      status: {failureMessage: the instance is gone}
    - metadata: {name: booting, namespace: a}
      expect: progressing Reconciling
      status: {phase: Provisioned, conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: running, namespace: a}
      expect: converged Ready
      status: {phase: Running, conditions: [{type: Ready, status: "True"}]}

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineHealthCheckList
  items:
    - metadata: {name: all, namespace: a}
      expect: converged Healthy
      status: {expectedMachines: 3, currentHealthy: 3}
    - metadata: {name: some, namespace: a}
      expect: degraded MachinesUnhealthy
      status: {expectedMachines: 3, currentHealthy: 2}
    - metadata: {name: too-many, namespace: a}
      expect: degraded RemediationBlocked
      status: {conditions: [{type: RemediationAllowed, status: "False"}]}

- apiVersion: addons.cluster.x-k8s.io/v1beta2
  kind: ClusterResourceSetList
  items:
    - metadata: {name: applied, namespace: a}
      expect: converged Applied
      status: {conditions: [{type: ResourcesApplied, status: "True"}]}
    - metadata: {name: refused, namespace: a}
      expect: degraded NotApplied
      status: {conditions: [{type: ResourcesApplied, status: "False"}]}
