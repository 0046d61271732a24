# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: kafka.strimzi.io}]}

- apiVersion: kafka.strimzi.io/v1
  kind: KafkaList
  items:
    - metadata: {name: running, namespace: a}
      expect: converged Ready
      status: {conditions: [{type: Warning, status: "True"}, {type: Ready, status: "True"}]}
    - metadata: {name: new, namespace: a}
      expect: progressing Creating
      status: {conditions: [{type: NotReady, status: "True", reason: Creating}]}
    - metadata: {name: stuck, namespace: a}
      expect: degraded NotReady
      status: {conditions: [{type: NotReady, status: "True", reason: TimeoutException}]}
    - metadata: {name: paused, namespace: a}
      expect: progressing Paused
      status: {conditions: [{type: ReconciliationPaused, status: "True"}]}

- apiVersion: kafka.strimzi.io/v1
  kind: KafkaTopicList
  items:
    - metadata: {name: orders, namespace: a, labels: {strimzi.io/cluster: stuck}}
      expect: degraded NotReady under Kafka/stuck
      status: {conditions: [{type: Ready, status: "False", reason: KafkaError}]}

- apiVersion: kafka.strimzi.io/v1
  kind: KafkaConnectorList
  items:
    - metadata: {name: half, namespace: a}
      expect: degraded TasksFailed
      status: {connectorStatus: {tasks: [{state: RUNNING}, {state: FAILED}]}, conditions: [{type: Ready, status: "True"}]}

- apiVersion: kafka.strimzi.io/v1
  kind: KafkaMirrorMaker2List
  items:
    - metadata: {name: dead, namespace: a}
      expect: failed TasksFailed
      status: {connectors: [{connector: {state: FAILED}}], conditions: [{type: Ready, status: "True"}]}

- apiVersion: kafka.strimzi.io/v1
  kind: KafkaNodePoolList
  items:
    - metadata: {name: brokers, namespace: a, generation: 2}
      expect: converged Reconciled
      status: {observedGeneration: 2}
    - metadata: {name: edited, namespace: a, generation: 2}
      expect: progressing StatusStale
      status: {observedGeneration: 1}

- apiVersion: kafka.strimzi.io/v1
  kind: KafkaRebalanceList
  items:
    - metadata: {name: refused, namespace: a}
      expect: failed NotReady
      status: {conditions: [{type: NotReady, status: "True"}]}
    - metadata: {name: proposed, namespace: a}
      expect: progressing Paused
      status: {conditions: [{type: ProposalReady, status: "True"}]}
