operator:
  title: Gateway API
  version: v1.6.1
  run: false
  blindSpots: Its controller differs by implementation, so one that is down is not noticed.

healthCheckExprs:
  - apiVersion: gateway.networking.k8s.io/v1
    kind: GatewayClass
    rows:
      - {state: failed, reason: NotAccepted, when: isFalse('Accepted') && reasonOf('Accepted') != 'Pending'}
      - {state: converged, reason: Accepted, when: isTrue('Accepted')}
    message: messageOf('Accepted')
    normal: 1m

  - apiVersion: gateway.networking.k8s.io/v1
    kinds: [Gateway, ListenerSet]
    variables:
      listeners: status.?listeners.orValue([])
      faults: >-
        listeners.map(l, l.?conditions.orValue([]).filter(c,
            c.?observedGeneration.orValue(metadata.generation) >= metadata.generation && c.?reason.orValue('') != 'Pending'
            && (c.type in ['Accepted', 'Programmed', 'ResolvedRefs'] && c.status == 'False' || c.type == 'Conflicted' && c.status == 'True'))
          .map(c, l.name + ': ' + c.?message.orValue(c.?reason.orValue(c.type))).join('; ')).filter(text, text != '')
      working: >-
        size(listeners.filter(l, size(l.?conditions.orValue([]).filter(c, c.type in ['Accepted', 'Programmed'] && c.status == 'True')) == 2))
    rows:
      - {state: failed, reason: NotAccepted, when: isFalse('Accepted') && reasonOf('Accepted') != 'Pending'}
      - {state: failed, reason: NotProgrammed, when: isFalse('Programmed') && reasonOf('Programmed') != 'Pending'}
      - {state: degraded, reason: ListenerFailed, when: size(faults) > 0, says: some of its listeners do not work, message: faults}
      - {state: degraded, reason: InvalidReferences, when: isFalse('ResolvedRefs'), message: messageOf('ResolvedRefs')}
      - {state: converged, reason: Programmed, when: isTrue('Accepted') && isTrue('Programmed') && working == size(listeners)}
    message: "[messageOf('Accepted'), messageOf('Programmed')]"
    progress: "size(listeners) == 0 ? share(0, 0) : share(working, size(spec.?listeners.orValue([])))"
    needs: >-
      ref('GatewayClass', '', spec.?gatewayClassName.orValue(''))
      + ref('Gateway', spec.?parentRef.?namespace.orValue(metadata.namespace), spec.?parentRef.?name.orValue(''))
    normal: 10m # A cloud takes that long to give it an address.

  - apiVersion: gateway.networking.k8s.io/v1
    kinds: [HTTPRoute, GRPCRoute, TCPRoute, TLSRoute, UDPRoute]
    variables:
      # Entries stay behind for parents and generations that are gone.
      parents: >-
        spec.?parentRefs.orValue([]).map(p, {
          'kind': p.?kind.orValue('Gateway') + '.' + p.?group.orValue(p.?kind.orValue('') == 'Service' ? '' : 'gateway.networking.k8s.io'),
          'namespace': p.?namespace.orValue(metadata.namespace),
          'name': p.name,
          'conditions': status.?parents.orValue([]).filter(e,
              e.parentRef.name == p.name
              && e.parentRef.?kind.orValue('Gateway') == p.?kind.orValue('Gateway')
              && e.parentRef.?namespace.orValue(metadata.namespace) == p.?namespace.orValue(metadata.namespace)
              && e.parentRef.?sectionName.orValue('') == p.?sectionName.orValue('')
              && e.parentRef.?port.orValue(0) == p.?port.orValue(0))
            .map(e, e.?conditions.orValue([]).filter(c, c.?observedGeneration.orValue(metadata.generation) >= metadata.generation))
            .filter(current, size(current) > 0)[?0].orValue([])})
      refusals: >-
        parents.map(p, p.conditions.filter(c, c.type == 'Accepted' && c.status == 'False' && c.?reason.orValue('') != 'Pending')
            .map(c, p.name + ': ' + c.?message.orValue(c.?reason.orValue('')))[?0]
          .orValue(size(p.conditions) == 0 && p.kind == 'Gateway.gateway.networking.k8s.io' && missing(p.kind, p.namespace, p.name)
            ? 'the Gateway ' + p.name + ' does not exist' : ''))
        .filter(text, text != '')
      faults: &faults >-
        parents.map(p, p.conditions.filter(c, c.type == 'ResolvedRefs' && c.status == 'False' || c.type == 'PartiallyInvalid' && c.status == 'True')
          .map(c, c.?message.orValue(c.?reason.orValue(c.type))).join('; ')).filter(text, text != '')
      accepting: &accepting size(parents.filter(p, p.conditions.exists(c, c.type == 'Accepted' && c.status == 'True')))
      isAwaited: accepting < size(parents) || parents.exists(p, p.conditions.exists(c, c.type == 'Programmed' && c.status != 'True'))
    rows: &attachedRows
      - {state: failed, reason: NotAccepted, when: "cel.bind(refused, size(refusals), refused > 0 && refused == size(parents))", says: no parent accepts it, message: refusals}
      - {state: degraded, reason: PartlyAccepted, when: size(refusals) > 0, says: some parents do not accept it, message: refusals}
      - {state: degraded, reason: InvalidReferences, when: size(faults) > 0, says: part of it does not work, message: faults}
      - {state: progressing, reason: AwaitingParent, when: isAwaited, says: a parent has not answered for this spec}
      - {state: converged, reason: Accepted, says: every parent accepts it}
    progress: &share share(accepting, size(parents))
    # A parent that accepts it does not explain a fault of its own.
    needs: parents.map(p, !p.conditions.exists(c, c.type == 'Accepted' && c.status == 'True'), ref(p.kind, p.namespace, p.name)[0])
    normal: 1m

  - apiVersion: gateway.networking.k8s.io/v1
    kind: BackendTLSPolicy
    variables:
      parents: >-
        status.?ancestors.orValue([]).map(e, {'name': e.?ancestorRef.?name.orValue(''), 'conditions':
          e.?conditions.orValue([]).filter(c, c.?observedGeneration.orValue(metadata.generation) >= metadata.generation)})
        .filter(p, size(p.conditions) > 0)
      refusals: >-
        parents.map(p, p.conditions.filter(c, c.type == 'Accepted' && c.status == 'False')
          .map(c, p.name + ': ' + c.?message.orValue(c.?reason.orValue(''))).join('')).filter(text, text != '')
      faults: *faults
      accepting: *accepting
      isAwaited: accepting == 0 || accepting < size(parents)
    rows: *attachedRows
    progress: *share
    normal: 1m

  - apiVersion: gateway.networking.k8s.io/v1
    kind: ReferenceGrant
    static: true
