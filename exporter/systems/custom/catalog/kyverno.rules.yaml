operator:
  title: Kyverno
  version: v1.19.0
  run: true
  namespaces: [kyverno]
  # Charts before v1.18 have only the component label.
  workloads:
    - name: admission
      selectors: [app.kubernetes.io/name=kyverno-admission-controller]
      looseSelectors: [app.kubernetes.io/component=admission-controller]
      webhooks: webhook.kyverno.io/managed-by=kyverno
    - {name: background, selectors: [app.kubernetes.io/name=kyverno-background-controller], looseSelectors: [app.kubernetes.io/component=background-controller]}
    - {name: reports, selectors: [app.kubernetes.io/name=kyverno-reports-controller], looseSelectors: [app.kubernetes.io/component=reports-controller]}
    - {name: cleanup, selectors: [app.kubernetes.io/name=kyverno-cleanup-controller], looseSelectors: [app.kubernetes.io/component=cleanup-controller]}
  blindSpots: >-
    These policies read as enforced and are not: one with an expression that always errors; one
    that does not compile, if it is a ClusterPolicy or was written while the webhook
    configurations were gone; one for a kind or namespace in Kyverno's resourceFilters, such as
    Node; a generated policy that was edited while Kyverno was down; and a ClusterPolicy that was
    made before its CRD, until it is edited or Kyverno restarts. Nothing shows whether anything is
    generated or reported, and exceptions are ignored by default. Only the admission controller
    was run.

# A policy's status does not say whether it is enforced. Kyverno's hooks do.
healthCheckExprs:
  - apiVersion: kyverno.io/v1
    kinds: [ClusterPolicy, Policy]
    checkGeneration: false
    variables:
      isBackgroundOnly: "!spec.?admission.orValue(true)"
      binding: "status.?validatingadmissionpolicy.?generated.orValue(false) ? 'cpol-' + metadata.name + '-binding' : ''"
      bindingKind: "'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io'"
      matched: >-
        spec.?rules.orValue([]).map(r, {
          'sort': has(r.verifyImages) || has(r.mutate) && !has(r.mutate.targets) ? 'Mutating' : 'Validating',
          'kinds': ([?r.?match] + r.?match.?any.orValue([]) + r.?match.?all.orValue([]))
            .map(m, m.?resources.?kinds.orValue([]).join(',')).join(',')})
      sorts: "['Validating', 'Mutating'].filter(sort, matched.exists(m, m.sort == sort))"
      coverage: >-
        sorts.map(sort, hookCoverage(sort + 'WebhookConfiguration', 'kyverno-resource-' + sort.lowerAscii() + '-webhook-cfg',
          '/(validate|mutate)', metadata.namespace,
          matched.map(m, m.sort == sort, m.kinds).join(',').split(',').filter(k, k != '')))
      isAccepted: isTrue('Ready')
      faults: &faults >-
        sorts.map(sort, hookFault(sort + 'WebhookConfiguration', 'kyverno-resource-' + sort.lowerAscii() + '-webhook-cfg'))
        .filter(fault, fault != '')
      covered: &covered "cel.bind(all, coverage, all[?0].?covered.orValue(0) + all[?1].?covered.orValue(0))"
      mistakes: &mistakes "cel.bind(all, coverage, all[?0].?mistakes.orValue([]) + all[?1].?mistakes.orValue([]))"
      gaps: &gaps "cel.bind(all, coverage, all[?0].?gaps.orValue([]) + all[?1].?gaps.orValue([]))"
    rows: &rows
      - {state: converged, reason: Exists, when: isBackgroundOnly, says: it does not act on requests}
      - {state: failed, reason: BindingMissing, when: "missing(bindingKind, '', binding)", says: the binding that Kyverno generated for it is gone, message: binding}
      - {state: converged, reason: EnforcedByBinding, when: binding != '', says: the API server enforces it through a generated binding}
      - {state: failed, reason: WebhookUnreachable, when: size(faults) > 0, says: no request reaches Kyverno, message: faults}
      - {state: progressing, reason: NotAccepted, when: "!isAccepted", says: Kyverno has not accepted it yet, message: "messageOf('Ready')"}
      - {state: failed, reason: MatchesNothing, when: size(mistakes) > 0 && covered == 0 && size(gaps) == 0, says: it matches no request, message: mistakes}
      - {state: failed, reason: NotCovered, when: size(gaps) > 0 && covered == 0, says: it sees no request, message: gaps + mistakes}
      - {state: degraded, reason: PartlyCovered, when: size(gaps + mistakes) > 0, says: it sees only some of the requests that it names, message: gaps + mistakes}
      - state: unknown
        reason: NotChecked
        when: coverage.exists(c, !c.read)
        says: >-
          Kyverno's webhook configurations were not read: grant or save them, or waive that with
          --skip validatingwebhookconfigurations and --skip mutatingwebhookconfigurations
      - {state: converged, reason: Idle, when: covered == 0, says: nothing that it names is served yet}
      - {state: converged, reason: Enforced, says: the requests that it names reach Kyverno}
    progress: &progress "state() == 'converged' ? 1.0 : state() == 'failed' ? 0.0 : state() == 'degraded' ? share(covered, covered + size(gaps + mistakes)) : share(0, 0)"
    needs: &needs >-
      sorts.map(sort, ref(sort + 'WebhookConfiguration.admissionregistration.k8s.io', '', 'kyverno-resource-' + sort.lowerAscii() + '-webhook-cfg')[0])
    normal: 2m

  - apiVersion: policies.kyverno.io/v1
    kinds:
      [ValidatingPolicy, NamespacedValidatingPolicy, MutatingPolicy, NamespacedMutatingPolicy, GeneratingPolicy,
       NamespacedGeneratingPolicy, ImageValidatingPolicy, NamespacedImageValidatingPolicy]
    checkGeneration: false
    variables:
      isBackgroundOnly: "!spec.?evaluation.?admission.?enabled.orValue(true) || spec.?evaluation.?mode.orValue('') == 'JSON'"
      sorts: "[kind.endsWith('MutatingPolicy') ? 'Mutating' : 'Validating']"
      shortName: >-
        (kind.startsWith('Namespaced') ? 'n' : '')
        + (kind.contains('Image') ? 'iv' : kind.contains('Generating') ? 'g' : kind.contains('Mutating') ? 'm' : 'v') + 'pol'
      binding: "status.?generated.orValue(false) ? shortName + '-' + metadata.name + '-binding' : ''"
      bindingKind: sorts[0] + 'AdmissionPolicyBinding.admissionregistration.k8s.io'
      # A hook's path lists the policies that it is for.
      coverage: >-
        [hookCoverage(sorts[0] + 'WebhookConfiguration', 'kyverno-resource-' + sorts[0].lowerAscii() + '-webhook-cfg',
          '/' + shortName + '(/.*)?/' + metadata.name + '(/|$)', metadata.namespace,
          spec.?matchConstraints.?resourceRules.orValue([]))]
      # Its value flaps, and conditionStatus.ready is wrong both ways.
      isAccepted: status.?conditionStatus.?conditions.orValue([]).exists(c, c.type == 'WebhookConfigured')
      faults: *faults
      covered: *covered
      mistakes: *mistakes
      gaps: *gaps
    rows: *rows
    progress: *progress
    needs: *needs
    normal: 2m

  - apiVersion: kyverno.io/v2
    kinds: [CleanupPolicy, ClusterCleanupPolicy]
    runBy: [cleanup]
    static: true

  - apiVersion: policies.kyverno.io/v1
    kinds: [DeletingPolicy, NamespacedDeletingPolicy]
    runBy: [cleanup]
    static: true

  - apiVersion: kyverno.io/v2
    kind: PolicyException
    static: true

  - apiVersion: policies.kyverno.io/v1
    kind: PolicyException
    static: true
