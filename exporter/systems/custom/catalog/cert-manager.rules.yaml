operator:
  title: cert-manager
  version: v1.21.1
  run: true
  namespaces: [cert-manager]
  workloads:
    - name: controller
      selectors: ["app.kubernetes.io/name=cert-manager,app.kubernetes.io/component=controller"]
  blindSpots: A certificate that was signed by an expired CA stays Ready, and so does its issuer.

healthCheckExprs:
  - apiVersion: cert-manager.io/v1
    kind: Certificate
    checkGeneration: false # An expiry comes first.
    facts:
      secret: spec.secretName
      isSettled: isTrue('Ready') && !isTrue('Issuing') && !stale('Ready')
      renewal: seconds(status.renewalTime)
    variables:
      renewal: seconds(status.?renewalTime.orValue(''))
      # It outlasts an edit that was undone, so it counts only while a certificate is wanted.
      hasFailed: has(status.lastFailureTime)
      issuerKind: &issuerKind >-
        spec.?issuerRef.?group.orValue('cert-manager.io') == 'cert-manager.io'
        ? spec.?issuerRef.?kind.orValue('Issuer') : ''
      issuer: &issuer spec.?issuerRef.?name.orValue('')
      lacksIssuer: missing(issuerKind, metadata.namespace, issuer)
      pending: >-
        ['Order.acme.cert-manager.io', 'CertificateRequest']
        .map(step, newest(step, metadata.namespace, 'holdsUp', metadata.name))
        .filter(step, step.?order.orValue(0) > status.?revision.orValue(0))
      order: "pending.filter(step, step.kind == 'Order')[?0].?name.orValue('')"
      steps: "([newest('Challenge.acme.cert-manager.io', metadata.namespace, 'holdsUp', order)] + pending).filter(step, has(step.why))"
    rows:
      - state: failed
        reason: Expired
        when: passed(seconds(status.?notAfter.orValue('')))
        says: it has expired
        message: "['it was valid until ' + status.notAfter] + steps.map(step, step.why)"
      - {state: progressing, reason: StatusStale, when: stale('Ready'), says: the status is about an earlier spec}
      - state: failed
        reason: SecretInUse
        when: "!isTrue('Issuing') && isFalse('Ready') && reasonOf('Ready') == 'IncorrectCertificate'"
        says: its Secret belongs to another Certificate
      - state: degraded
        reason: ReissueFailed
        when: isFalse('Ready') && hasFailed && reasonOf('Ready') == 'RequestChanged'
        says: its new spec could not be issued, and the old certificate is still in use
      - {state: failed, reason: IssuanceFailed, when: isFalse('Ready') && hasFailed, says: it could not be issued}
      - {state: degraded, reason: RenewalWindowInvalid, when: isFalse('Ready') && reasonOf('Ready') == 'WindowError'}
      - state: degraded
        reason: RenewalFailed
        when: hasFailed && passed(renewal) && !isFalse('Ready')
        says: it could not be renewed
      - state: degraded
        reason: RenewalOverdue
        when: renewal > 0 && !isFalse('Ready') && passed(renewal + 3600)
        says: its renewal is over an hour late
      - state: degraded
        reason: IssuerMissing
        when: isTrue('Ready') && isTrue('Issuing') && lacksIssuer
        says: it cannot be renewed
        message: &noIssuer "'the ' + issuerKind + ' ' + issuer + ' does not exist'"
      - {state: failed, reason: IssuerMissing, when: "!isTrue('Ready') && lacksIssuer", says: it cannot be issued, message: *noIssuer}
      - {state: progressing, reason: Issuing, when: isFalse('Ready') || isTrue('Issuing'), says: it is being issued}
      - {state: converged, reason: Ready, when: isTrue('Ready')}
    message: "size(steps) > 0 ? steps[0].why : messageOf('Issuing')"
    needs: &needsIssuer ref(issuerKind, metadata.namespace, issuer)
    normal: "count('Challenge.acme.cert-manager.io', metadata.namespace, 'usesDnsFor', order) > 0 ? 3600 : 600"

  - apiVersion: cert-manager.io/v1
    kinds: [Issuer, ClusterIssuer]
    rows:
      - {state: failed, reason: NotReady, when: isFalse('Ready')}
      - {state: converged, reason: Ready, when: isTrue('Ready')}
    # A ClusterIssuer's Secrets are in the operator's own namespace.
    needs: >-
      refs('Certificate', kind == 'Issuer' ? metadata.namespace : 'cert-manager', 'secret',
           spec.?ca.?secretName.orValue(''))
    normal: 10m

  - apiVersion: cert-manager.io/v1
    kind: CertificateRequest
    checkGeneration: false
    facts:
      certificate: &certificate metadata.?annotations[?'cert-manager.io/certificate-name'].orValue('')
      order: &revision int(metadata.?annotations[?'cert-manager.io/certificate-revision'].orValue('0'))
      holdsUp: "isTrue('Ready') ? '' : metadata.annotations['cert-manager.io/certificate-name']"
      why: "isTrue('Denied') ? messageOf('Denied') : messageOf('Ready')"
    variables:
      issuerKind: *issuerKind
      issuer: *issuer
      owners: metadata.?ownerReferences.orValue([])
      revision: *revision
      certificate: "owners.exists(o, o.kind == 'Certificate') ? owners.filter(o, o.kind == 'Certificate')[0].name : ''"
      hasEnded: isTrue('Denied') || isTrue('InvalidRequest') || isFalse('Ready') && reasonOf('Ready') == 'Failed'
    rows:
      - {state: failed, reason: RequestFailed, when: hasEnded && certificate != ''}
      - {state: degraded, reason: RequestFailed, when: hasEnded}
      - {state: converged, reason: Ready, when: isTrue('Ready')}
    stepOf: ref('Certificate', metadata.namespace, certificate)
    needs: *needsIssuer
    superseded: &superseded >-
      cel.bind(owner, get('Certificate.cert-manager.io', metadata.namespace, certificate),
        state() != 'converged' && has(owner.isSettled) && !passed(owner.?renewal.orValue(0)))
      || newest('CertificateRequest.cert-manager.io', metadata.namespace, 'certificate', certificate).?order.orValue(0) > revision
    normal: 1h

  - apiVersion: acme.cert-manager.io/v1
    kinds: [Order, Challenge]
    # A Challenge does not name its Certificate, so its facts are about its Order.
    facts:
      certificate: *certificate
      order: *revision
      holdsUp: >-
        status.?state.orValue('') == 'valid' ? ''
        : kind == 'Order' ? metadata.annotations['cert-manager.io/certificate-name'] : metadata.ownerReferences[0].name
      why: status.reason
      usesDnsFor: "spec.type == 'DNS-01' ? metadata.ownerReferences[0].name : ''"
    variables:
      owner: metadata.?ownerReferences[?0].?name.orValue('')
      order: "get('Order', metadata.namespace, kind == 'Order' ? metadata.name : owner)"
      certificate: order.?certificate.orValue('')
      revision: order.?order.orValue(0)
    rows:
      - {state: failed, reason: AcmeFailed, when: "status.?state.orValue('') in ['invalid', 'errored', 'expired']", says: the ACME server did not accept it}
      - {state: converged, reason: Valid, when: status.?state.orValue('') == 'valid'}
    message: status.?reason.orValue('')
    stepOf: >-
      ref('Certificate.cert-manager.io', metadata.namespace, certificate)
      + ref(kind == 'Order' ? 'CertificateRequest.cert-manager.io' : 'Order', metadata.namespace, owner)
    superseded: *superseded
    normal: 1h
