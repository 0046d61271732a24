# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: gateway.networking.k8s.io}]}

- apiVersion: gateway.networking.k8s.io/v1
  kind: GatewayClassList
  items:
    - metadata: {name: ours}
      expect: converged Accepted
      status: {conditions: [{type: Accepted, status: "True"}]}
    - metadata: {name: bad}
      expect: failed NotAccepted
      status: {conditions: [{type: Accepted, status: "False", reason: InvalidParameters}]}
    - metadata: {name: nobodys}
      expect: progressing Reconciling
      status: {conditions: [{type: Accepted, status: "Unknown", reason: Pending}]}

- apiVersion: gateway.networking.k8s.io/v1
  kind: GatewayList
  items:
    - metadata: {name: edge, namespace: a}
      expect: converged Programmed
      status: {conditions: [{type: Accepted, status: "True"}, {type: Programmed, status: "True"}], listeners: [{name: http, conditions: [{type: Accepted, status: "True"}, {type: Programmed, status: "True"}, {type: Conflicted, status: "False"}]}]}
    - metadata: {name: no-address, namespace: a}
      expect: failed NotProgrammed
      status: {conditions: [{type: Accepted, status: "True"}, {type: Programmed, status: "False", reason: AddressNotAssigned}]}
    - metadata: {name: no-certificate, namespace: a}
      expect: degraded ListenerFailed
      status: {conditions: [{type: Accepted, status: "True"}, {type: Programmed, status: "True"}], listeners: [{name: https, conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "False"}]}]}
    - metadata: {name: no-parameters, namespace: a}
      expect: degraded InvalidReferences
      status: {conditions: [{type: Programmed, status: "True"}, {type: ResolvedRefs, status: "False"}]}
    - metadata: {name: waiting, namespace: a}
      expect: progressing Reconciling under GatewayClass/nobodys
      spec: {gatewayClassName: nobodys}
      status: {conditions: [{type: Accepted, status: "Unknown", reason: Pending}, {type: Programmed, status: "False", reason: Pending}]}

- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRouteList
  items:
    - metadata: {name: attached, namespace: a}
      expect: converged Accepted
      spec: {parentRefs: [{name: edge}]}
      status: {parents: [{parentRef: {name: old}, conditions: [{type: Accepted, status: "False"}]}, {parentRef: {name: edge}, conditions: [{type: Accepted, status: "True"}]}]}
    - metadata: {name: misspelt, namespace: a}
      expect: failed NotAccepted
      spec: {parentRefs: [{name: egde}]}
    - metadata: {name: half, namespace: a}
      expect: degraded PartlyAccepted under Gateway/no-certificate
      spec: {parentRefs: [{name: edge}, {name: no-certificate}]}
      status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: "True"}]}, {parentRef: {name: no-certificate}, conditions: [{type: Accepted, status: "False"}]}]}
    - metadata: {name: no-backend, namespace: a}
      expect: degraded InvalidReferences
      spec: {parentRefs: [{name: edge}]}
      status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "False"}]}]}
    - metadata: {name: edited, namespace: a, generation: 2}
      expect: progressing AwaitingParent
      spec: {parentRefs: [{name: edge}]}
      status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}
    - metadata: {name: in-a-mesh, namespace: a}
      expect: progressing AwaitingParent
      spec: {parentRefs: [{name: web, kind: Service, group: ""}]}

- apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicyList
  items:
    - metadata: {name: in-use, namespace: a}
      expect: converged Accepted
      status: {ancestors: [{conditions: [{type: Accepted, status: "True"}]}]}
    - metadata: {name: conflicts, namespace: a}
      expect: failed NotAccepted
      status: {ancestors: [{conditions: [{type: Accepted, status: "False", reason: Conflicted}]}]}
