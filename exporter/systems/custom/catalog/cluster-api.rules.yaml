operator:
  title: Cluster API
  version: v1.14.0
  run: false
  namespaces: [capi-system, capi-kubeadm-control-plane-system, capi-kubeadm-bootstrap-system]
  workloads:
    - {name: core, selectors: [cluster.x-k8s.io/provider=cluster-api]}
    - {name: control-plane, selectors: [cluster.x-k8s.io/provider=control-plane-kubeadm]}
    - {name: bootstrap, selectors: [cluster.x-k8s.io/provider=bootstrap-kubeadm]}
    - name: infrastructure
      selectors: ["cluster.x-k8s.io/provider,cluster.x-k8s.io/provider notin (cluster-api,control-plane-kubeadm,bootstrap-kubeadm)"]
  blindSpots: In v1beta1, a Cluster's Ready leaves out its workers, and can outlast a failed machine.

healthCheckExprs:
  - apiVersion: cluster.x-k8s.io/v1beta2
    kinds: [Cluster, MachineDeployment, MachineSet, MachinePool]
    <<: &group
      suspended: &paused >-
        isTrue('Paused') || spec.?paused.orValue(false) || metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
      facts:
        isUnreachable: isFalse('RemoteConnectionProbe')
        deployment: "kind == 'MachineSet' ? metadata.labels['cluster.x-k8s.io/deployment-name'] : ''"
      variables:
        clusterName: &clusterName metadata.?labels[?'cluster.x-k8s.io/cluster-name'].orValue(spec.?clusterName.orValue(''))
        unreachable: &unreachable >-
          kind != 'Cluster' && has(get('Cluster.cluster.x-k8s.io', metadata.namespace, clusterName).isUnreachable)
          ? ref('Cluster.cluster.x-k8s.io', metadata.namespace, clusterName) : []
        phase: status.?phase.orValue('')
        counted: "kind == 'Cluster' ? [?status.?controlPlane, ?status.?workers] : []"
        # An autoscaler may own a MachinePool's count.
        wanted: >-
          kind == 'Cluster' ? counted[?0].?desiredReplicas.orValue(0) + counted[?1].?desiredReplicas.orValue(0)
          : kind == 'MachinePool' ? status.?replicas.orValue(0) : spec.?replicas.orValue(0)
        ready: >-
          kind == 'Cluster' ? counted[?0].?readyReplicas.orValue(0) + counted[?1].?readyReplicas.orValue(0)
          : status.?readyReplicas.orValue(0)
        updated: status.?upToDateReplicas.orValue(status.?updatedReplicas.orValue(ready))
        # In v1beta1, a false condition of the severity Info is work in progress.
        isChanging: >-
          phase in ['Pending', 'Provisioning', 'ScalingUp', 'ScalingDown', 'Scaling']
          || status.?conditions.orValue([]).exists(c, c.type == 'Ready' && c.status == 'False' && c.?severity.orValue('') == 'Info')
          || isTrue('RollingOut') || isTrue('ScalingUp') || isTrue('ScalingDown')
        parts: "[?spec.?infrastructureRef, ?spec.?controlPlaneRef]"
      rows:
        - &terminal {state: failed, reason: ProvisioningFailed, when: phase == 'Failed' || has(status.failureMessage), says: it has failed for good, message: "status.?failureMessage.orValue('')"}
        - {state: progressing, reason: RollingOut, when: isChanging, says: its machines are being changed}
        - {state: failed, reason: Unavailable, when: "kind != 'MachineSet' && (isFalse('Available') || !isTrue('Available') && isFalse('Ready'))"}
        - {state: degraded, reason: Remediating, when: isTrue('Remediating')}
        - {state: degraded, reason: MachinesUnavailable, when: kind == 'MachineSet' && isFalse('MachinesReady') || has(status.observedGeneration) && ready < wanted, says: some of its machines are not ready}
        - {state: converged, reason: Available, when: isTrue('Available') || isTrue('Ready') || kind == 'MachineSet' && (isTrue('MachinesReady') || has(status.observedGeneration) && wanted == 0)}
      progress: "share(ready < updated ? ready : updated, wanted)"
      needs: >-
        unreachable
        + parts.map(p, has(p.name) && !(isFalse('RemoteConnectionProbe') && p.kind.endsWith('ControlPlane')),
            ref(p.kind + '.' + p.?apiGroup.orValue(p.?apiVersion.orValue('').split('/')[0]), metadata.namespace, p.name)[0])
        + (kind == 'MachineDeployment' ? refs('MachineSet.cluster.x-k8s.io', metadata.namespace, 'deployment', metadata.name) : [])
        + refs('Machine.cluster.x-k8s.io', metadata.namespace, 'owner', kind + '/' + metadata.name)
      normal: 1800 + 600 * wanted

  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    runBy: [control-plane]
    <<: *group

  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: Machine
    suspended: *paused
    facts:
      owner: metadata.ownerReferences[0].kind + '/' + metadata.ownerReferences[0].name
    variables:
      clusterName: *clusterName
      unreachable: *unreachable
      phase: status.?phase.orValue('')
    rows:
      - *terminal
      - {state: degraded, reason: NotReady, when: phase == 'Running' && isFalse('Ready')}
      - {state: converged, reason: Ready, when: phase == 'Running' && isTrue('Ready')}
    needs: >-
      unreachable + [?spec.?infrastructureRef].map(p, has(p.name),
        ref(p.kind + '.' + p.?apiGroup.orValue(p.?apiVersion.orValue('').split('/')[0]), metadata.namespace, p.name)[0])
    normal: 30m

  - apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineHealthCheck
    suspended: *paused
    variables:
      clusterName: *clusterName
      unreachable: *unreachable
      healthy: status.?currentHealthy.orValue(0)
      expected: status.?expectedMachines.orValue(0)
    rows:
      - {state: degraded, reason: RemediationBlocked, when: isFalse('RemediationAllowed')}
      - {state: degraded, reason: MachinesUnhealthy, when: healthy < expected}
      - {state: converged, reason: Healthy, when: has(status.observedGeneration) || has(status.expectedMachines)}
    progress: share(healthy, expected)
    needs: unreachable
    normal: 30m

  - apiVersion: addons.cluster.x-k8s.io/v1beta2
    kind: ClusterResourceSet
    rows:
      - {state: degraded, reason: NotApplied, when: isFalse('ResourcesApplied')}
      - {state: converged, reason: Applied, when: isTrue('ResourcesApplied')}
    normal: 30m

  - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlaneTemplate
    runBy: [control-plane]
    static: true

  - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
    kind: KubeadmConfigTemplate
    static: true
