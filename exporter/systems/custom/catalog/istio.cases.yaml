# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: networking.istio.io}, {group: security.istio.io}]}

- apiVersion: networking.istio.io/v1
  kind: VirtualServiceList
  items:
    - metadata: {name: plain, namespace: a}
      expect: converged Exists
    - metadata: {name: warned, namespace: a}
      expect: converged Exists
      status: {validationMessages: [{level: WARNING}]}
    - metadata: {name: no-subset, namespace: a}
      expect: degraded Invalid
      status: {validationMessages: [{level: ERROR, type: {code: IST0101}}]}

- apiVersion: security.istio.io/v1
  kind: AuthorizationPolicyList
  items:
    - metadata: {name: no-waypoint, namespace: a}
      expect: failed NotAccepted
      status: {conditions: [{type: WaypointAccepted, status: "False"}]}
