# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: karpenter.sh}, {group: karpenter.k8s.aws}]}

- apiVersion: karpenter.k8s.aws/v1
  kind: EC2NodeClassList
  items:
    - metadata: {name: no-subnets}
      expect: failed NotReady
      status: {conditions: [{type: Ready, status: "False"}, {type: SubnetsReady, status: "False", reason: SubnetsNotFound, message: none matches}]}

- apiVersion: karpenter.sh/v1
  kind: NodePoolList
  items:
    - metadata: {name: edited}
      expect: converged Ready
      status: {conditions: [{type: Ready, status: "True"}, {type: NodeRegistrationHealthy, status: "Unknown"}]}
    - metadata: {name: cut-off}
      expect: degraded RegistrationFailed
      status: {conditions: [{type: Ready, status: "True"}, {type: NodeRegistrationHealthy, status: "False"}]}
    - metadata: {name: no-class}
      expect: failed NotReady under EC2NodeClass/no-subnets
      spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: no-subnets}}}}
      status: {conditions: [{type: Ready, status: "False"}]}

- apiVersion: karpenter.sh/v1
  kind: NodeClaimList
  items:
    - metadata: {name: launching}
      expect: progressing Reconciling
      status: {conditions: [{type: Launched, status: "Unknown", reason: AwaitingReconciliation}, {type: Ready, status: "Unknown"}]}
    - metadata: {name: refused}
      expect: failed LaunchFailed
      status: {conditions: [{type: Launched, status: "Unknown", reason: Unauthorized}, {type: Ready, status: "Unknown"}]}
    - metadata: {name: outdated}
      expect: progressing Drifted
      status: {conditions: [{type: Ready, status: "True"}, {type: Drifted, status: "True"}]}
    - metadata: {name: not-joining, labels: {karpenter.sh/nodepool: cut-off}}
      expect: progressing Reconciling under NodePool/cut-off
      status: {conditions: [{type: Launched, status: "True"}, {type: Ready, status: "Unknown"}]}
