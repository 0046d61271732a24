operator:
  title: Istio
  version: 1.30.3
  run: false
  namespaces: [istio-system]
  workloads:
    - {name: istiod, selectors: [app=istiod]}
  blindSpots: Analysis is off by default, and nothing shows whether the proxies took a configuration.

healthCheckExprs:
  - apiVersion: networking.istio.io/v1
    kinds: [VirtualService, DestinationRule, Gateway, ServiceEntry, Sidecar, EnvoyFilter, ProxyConfig, WorkloadEntry, WorkloadGroup]
    <<: &analysed
      static: true
      variables:
        errors: status.?validationMessages.orValue([]).filter(m, m.?level.orValue('') == 'ERROR')
      rows:
        - &invalid {state: degraded, reason: Invalid, when: size(errors) > 0, says: Istio's analysis found an error}
      message: errors.map(m, m.?type.?code.orValue(''))

  - apiVersion: security.istio.io/v1
    kinds: [AuthorizationPolicy, PeerAuthentication, RequestAuthentication]
    <<: *analysed
    rows:
      - {state: failed, reason: NotAccepted, when: isFalse('WaypointAccepted') || isFalse('ZtunnelAccepted')}
      - *invalid

  - apiVersion: telemetry.istio.io/v1
    kind: Telemetry
    <<: *analysed

  - apiVersion: extensions.istio.io/v1alpha1
    kind: WasmPlugin
    <<: *analysed
