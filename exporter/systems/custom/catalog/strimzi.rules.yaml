operator:
  title: Strimzi
  version: 1.2.0
  run: false
  namespaces: [kafka, strimzi, strimzi-system]
  workloads:
    - {name: cluster-operator, selectors: [app=strimzi]}
  blindSpots: A Kafka's status has no count of ready brokers.

healthCheckExprs:
  - apiVersion: kafka.strimzi.io/v1
    kinds: [Kafka, KafkaConnect, KafkaBridge, KafkaUser, KafkaTopic]
    suspended: &paused isTrue('ReconciliationPaused')
    variables:
      cluster: &cluster metadata.?labels[?'strimzi.io/cluster'].orValue('')
    rows:
      - &creating {state: progressing, reason: Creating, when: isTrue('NotReady') && reasonOf('NotReady') == 'Creating'}
      - &notReady {state: degraded, reason: NotReady, when: isTrue('NotReady') || isFalse('Ready')}
      - &ready {state: converged, reason: Ready, when: isTrue('Ready') || isTrue('Unmanaged')}
    needs: &kafka "kind == 'Kafka' ? [] : ref('Kafka', metadata.namespace, cluster)"
    # Five minutes for each broker. Node pools hold their count, so this allows for twelve.
    normal: "kind == 'Kafka' ? 3600 : 900"

  - apiVersion: kafka.strimzi.io/v1
    kinds: [KafkaConnector, KafkaMirrorMaker2]
    suspended: *paused
    variables:
      cluster: *cluster
      connectors: "[?status.?connectorStatus] + status.?connectors.orValue([])"
      # Earlier releases stay Ready with failed tasks.
      broken: >-
        connectors.map(c, ([?c.?connector] + c.?tasks.orValue([])).filter(t, t.?state.orValue('') == 'FAILED'))
        .filter(parts, size(parts) > 0)
      states: connectors.map(c, c.?tasks.orValue([]).map(t, t.?state.orValue('')).join(',')).join(',').split(',').filter(s, s != '')
      running: size(states.filter(s, s == 'RUNNING'))
      traces: broken.map(parts, parts[0].?trace.orValue(''))
    rows:
      - {state: failed, reason: TasksFailed, when: size(broken) > 0 && running == 0, says: none of its tasks runs, message: traces}
      - {state: degraded, reason: TasksFailed, when: size(broken) > 0, says: some of its tasks have failed, message: traces}
      - *creating
      - *notReady
      - *ready
    progress: "state() == 'converged' ? 1.0 : share(running, size(states))"
    needs: ref('KafkaConnect', metadata.namespace, cluster)
    normal: 15m

  - apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    variables:
      cluster: *cluster
    rows:
      - {state: converged, reason: Reconciled, when: has(status.observedGeneration), says: its Kafka has taken it up}
    needs: *kafka
    normal: 1h

  - apiVersion: kafka.strimzi.io/v1
    kind: KafkaRebalance
    suspended: *paused
    variables:
      cluster: *cluster
    rows:
      - {state: failed, reason: NotReady, when: isTrue('NotReady')}
      - {state: progressing, reason: Paused, when: isTrue('ProposalReady') || isTrue('Stopped'), says: it waits for a person}
      - *ready
    needs: *kafka
    normal: 6h
