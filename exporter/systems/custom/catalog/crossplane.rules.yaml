operator:
  title: Crossplane
  version: v2.3.4
  run: false
  namespaces: [crossplane-system, upbound-system]
  workloads:
    - {name: core, selectors: [app=crossplane]}
  blindSpots: >-
    Managed resources, composites and claims are judged only when `--kind` names their group or
    their category. A composite stays Ready when the update of one of its parts fails.

healthCheckExprs:
  - apiVersion: '*'
    categories: [managed, composite, claim]
    markedBy: [spec.forProvider, spec.crossplane, spec.resourceRefs, spec.resourceRef]
    # A provider writes these, and its death shows in its own Healthy.
    operator: &provider {title: Crossplane's providers, run: false}
    suspended: reasonOf('Synced') == 'ReconcilePaused'
    variables:
      # Some providers leave LastAsyncOperation false after they have recovered.
      isOutOfSync: isFalse('Synced') || !(isTrue('Synced') && isTrue('Ready')) && isFalse('LastAsyncOperation')
      parts: "[?spec.?resourceRef] + spec.?resourceRefs.orValue([]) + spec.?crossplane.?resourceRefs.orValue([])"
    rows:
      - {state: degraded, reason: SyncFailed, when: isTrue('Ready') && isOutOfSync}
      - {state: failed, reason: SyncFailed, when: isOutOfSync}
      - {state: failed, reason: Unavailable, when: isFalse('Ready') && reasonOf('Ready') == 'Unavailable'}
      - {state: converged, reason: Ready, when: isTrue('Synced') && isTrue('Ready')}
    needs: >-
      parts.map(p, has(p.name), ref(p.kind + '.' + (p.apiVersion.contains('/') ? p.apiVersion.split('/')[0] : ''),
                                    p.?namespace.orValue(metadata.namespace), p.name)[0])
    normal: 45m

  - apiVersion: '*'
    kinds: [ProviderConfig, ClusterProviderConfig, ProviderConfigUsage]
    categories: [crossplane]
    operator: *provider
    static: true

  - apiVersion: pkg.crossplane.io/v1
    kinds: [Provider, Configuration, Function]
    rows:
      - {state: failed, reason: Unhealthy, when: isFalse('Healthy')}
      - {state: progressing, reason: Installing, when: isFalse('Installed')}
      - {state: converged, reason: Healthy, when: isTrue('Installed') && isTrue('Healthy')}
    needs: ref(kind + 'Revision', '', status.?currentRevision.orValue(''))
    normal: 5m

  - apiVersion: pkg.crossplane.io/v1
    kinds: [ProviderRevision, ConfigurationRevision, FunctionRevision]
    rows:
      - {state: failed, reason: Unhealthy, when: isFalse('RevisionHealthy') || isFalse('RuntimeHealthy') || isFalse('Healthy')}
      - {state: converged, reason: Healthy, when: "!isUnknown('RuntimeHealthy') && (isTrue('RevisionHealthy') || isTrue('Healthy'))"}
    superseded: spec.?desiredState.orValue('') == 'Inactive'
    normal: 5m

  - apiVersion: pkg.crossplane.io/v1beta1
    kind: DeploymentRuntimeConfig
    static: true

  - apiVersion: apiextensions.crossplane.io/v2
    kind: CompositeResourceDefinition
    rows:
      - {state: failed, reason: NotEstablished, when: isFalse('Established') || isFalse('Offered')}
      - {state: converged, reason: Established, when: "!isUnknown('Offered') && isTrue('Established')"}
    normal: 5m

  - apiVersion: apiextensions.crossplane.io/v1
    kinds: [Composition, EnvironmentConfig]
    static: true
