operator:
  title: Elastic Cloud on Kubernetes
  version: v3.5.0
  run: false
  namespaces: [elastic-system]
  workloads:
    - {name: operator, kinds: [StatefulSet], selectors: [control-plane=elastic-operator, app.kubernetes.io/name=elastic-operator]}
  blindSpots: An error often reads as ApplyingChanges, and an Elasticsearch of one node stays yellow.

healthCheckExprs:
  - apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    suspended: &unmanaged metadata.?annotations[?'eck.k8s.elastic.co/managed'].orValue('') == 'false'
    variables:
      phase: status.?phase.orValue('')
      health: status.?health.orValue('')
      wanted: sum(spec.?nodeSets.orValue([]).map(group, group.?count.orValue(0)))
      available: status.?availableNodes.orValue(0)
    rows:
      - &invalid {state: failed, reason: Invalid, when: phase == 'Invalid'}
      - &red {state: failed, reason: HealthRed, when: health == 'red', says: its health is red}
      - {state: degraded, reason: Stalled, when: phase == 'Stalled'}
      - {state: degraded, reason: HealthYellow, when: health == 'yellow' && phase == 'Ready', says: its health is yellow}
      - {state: converged, reason: Healthy, when: health == 'green' && phase == 'Ready' && available >= wanted}
    message: "[phase, isFalse('ReconciliationComplete') ? messageOf('ReconciliationComplete') : '']"
    progress: share(available, wanted)
    normal: "phase == 'MigratingData' ? 6 * 3600 : 600 * (wanted + 1)"

  - apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    <<: &application
      suspended: *unmanaged
      variables:
        health: status.?health.orValue('')
        byName: status.?elasticsearchAssociationsStatus.orValue({})
        associations: >-
          [?status.?associationStatus, ?status.?elasticsearchAssociationStatus, ?status.?kibanaAssociationStatus]
          + byName.map(name, byName[name])
        wanted: status.?expectedNodes.orValue(spec.?count.orValue(0))
      rows:
        - *red
        - {state: degraded, reason: HealthYellow, when: health == 'yellow', says: its health is yellow}
        - {state: degraded, reason: AssociationFailed, when: "'Failed' in associations", says: it cannot connect to what it refers to}
        - {state: progressing, reason: Connecting, when: "'Pending' in associations", says: it is connecting to what it refers to}
        - {state: converged, reason: Healthy, when: health == 'green'}
      progress: share(status.?availableNodes.orValue(0), wanted)
      needs: >-
        ([?spec.?elasticsearchRef] + spec.?elasticsearchRefs.orValue([]))
          .map(r, has(r.name), ref('Elasticsearch.elasticsearch.k8s.elastic.co', r.?namespace.orValue(metadata.namespace), r.name)[0])
        + ref('Kibana.kibana.k8s.elastic.co', spec.?kibanaRef.?namespace.orValue(metadata.namespace), spec.?kibanaRef.?name.orValue(''))
      normal: 600 * (wanted + 1)

  - apiVersion: apm.k8s.elastic.co/v1
    kind: ApmServer
    <<: *application

  - apiVersion: beat.k8s.elastic.co/v1beta1
    kind: Beat
    <<: *application

  - apiVersion: agent.k8s.elastic.co/v1alpha1
    kind: Agent
    <<: *application

  - apiVersion: logstash.k8s.elastic.co/v1alpha1
    kind: Logstash
    <<: *application

  - apiVersion: stackconfigpolicy.k8s.elastic.co/v1alpha1
    kind: StackConfigPolicy
    rows:
      - {state: failed, reason: NotApplied, when: "status.?phase.orValue('') in ['Invalid', 'Error', 'Conflict']"}
      - {state: converged, reason: Ready, when: status.?phase.orValue('') == 'Ready'}
    message: status.?phase.orValue('')
    normal: 10m
