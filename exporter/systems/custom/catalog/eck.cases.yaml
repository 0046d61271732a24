# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: elasticsearch.k8s.elastic.co}]}

- apiVersion: elasticsearch.k8s.elastic.co/v1
  kind: ElasticsearchList
  items:
    - metadata: {name: green, namespace: a}
      expect: converged Healthy
      spec: {nodeSets: [{count: 1}, {count: 2}]}
      status: {phase: Ready, health: green, availableNodes: 3}
    - metadata: {name: short, namespace: a}
      expect: progressing Reconciling
      spec: {nodeSets: [{count: 1}, {count: 2}]}
      status: {phase: Ready, health: green, availableNodes: 2}
    - metadata: {name: red, namespace: a}
      expect: failed HealthRed
      status: {phase: Ready, health: red}
    - metadata: {name: invalid, namespace: a}
      expect: failed Invalid
      status: {phase: Invalid, health: green}
    - metadata: {name: stalled, namespace: a}
      expect: degraded Stalled
      status: {phase: Stalled, health: green}
    - metadata: {name: yellow, namespace: a}
      expect: degraded HealthYellow
      status: {phase: Ready, health: yellow}
    - metadata: {name: upgrading, namespace: a}
      expect: progressing Reconciling
      status: {phase: ApplyingChanges, health: yellow}

- apiVersion: kibana.k8s.elastic.co/v1
  kind: KibanaList
  items:
    - metadata: {name: green, namespace: a}
      expect: converged Healthy
      status: {health: green, associationStatus: Established}
    - metadata: {name: behind-red, namespace: a}
      expect: failed HealthRed under Elasticsearch/red
      spec: {elasticsearchRef: {name: red}}
      status: {health: red}
    - metadata: {name: connecting, namespace: a}
      expect: progressing Connecting
      status: {health: green, associationStatus: Pending}

- apiVersion: agent.k8s.elastic.co/v1alpha1
  kind: AgentList
  items:
    - metadata: {name: some, namespace: a}
      expect: degraded HealthYellow
      status: {health: yellow, expectedNodes: 6, availableNodes: 4}
    - metadata: {name: cut-off, namespace: a}
      expect: degraded AssociationFailed
      status: {health: green, elasticsearchAssociationsStatus: {a/gone: Failed}}

- apiVersion: stackconfigpolicy.k8s.elastic.co/v1alpha1
  kind: StackConfigPolicyList
  items:
    - metadata: {name: applied, namespace: a}
      expect: converged Ready
      status: {phase: Ready}
    - metadata: {name: conflicts, namespace: a}
      expect: failed NotApplied
      status: {phase: Conflict}
