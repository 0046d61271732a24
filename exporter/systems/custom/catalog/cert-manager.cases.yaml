# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: cert-manager.io}, {group: acme.cert-manager.io}]}

- apiVersion: cert-manager.io/v1
  kind: IssuerList
  items:
    - metadata: {name: ok, namespace: a}
      expect: converged Ready
      status: {conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: broken, namespace: a}
      expect: failed NotReady
      status: {conditions: [{type: Ready, status: "False", reason: ErrRegisterACMEAccount}]}
    - metadata: {name: new, namespace: a}
      expect: progressing NoStatus

- apiVersion: cert-manager.io/v1
  kind: CertificateList
  items:
    - metadata: {name: valid, namespace: a}
      expect: converged Ready
      status: {notAfter: "2026-09-01T00:00:00Z", renewalTime: "2026-06-01T11:58:00Z", conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: edit-undone, namespace: a}
      expect: converged Ready
      status: {renewalTime: "2026-09-01T00:00:00Z", lastFailureTime: "2026-05-01T00:00:00Z", conditions: [{type: Ready, status: "True"}, {type: Issuing, status: "False", reason: Failed}]}
    - metadata: {name: expired, namespace: a, generation: 2}
      expect: failed Expired
      status: {notAfter: "2026-05-01T00:00:00Z", conditions: [{type: Ready, status: "True", observedGeneration: 1}]}
    - metadata: {name: edited, namespace: a, generation: 2}
      expect: progressing StatusStale
      status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}
    - metadata: {name: twin, namespace: a}
      expect: failed SecretInUse
      status: {conditions: [{type: Ready, status: "False", reason: IncorrectCertificate}]}
    - metadata: {name: name-refused, namespace: a}
      expect: degraded ReissueFailed
      status: {lastFailureTime: "2026-06-01T11:58:00Z", conditions: [{type: Ready, status: "False", reason: RequestChanged}]}
    - metadata: {name: refused, namespace: a}
      expect: failed IssuanceFailed
      status: {lastFailureTime: "2026-06-01T11:58:00Z", conditions: [{type: Ready, status: "False", reason: DoesNotExist}]}
    - metadata: {name: window, namespace: a}
      expect: degraded RenewalWindowInvalid
      status: {conditions: [{type: Ready, status: "False", reason: WindowError}]}
    - metadata: {name: not-renewed, namespace: a}
      expect: degraded RenewalFailed
      status: {renewalTime: "2026-06-01T11:58:00Z", lastFailureTime: "2026-06-01T11:58:00Z", conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: late, namespace: a}
      expect: degraded RenewalOverdue
      status: {renewalTime: "2026-05-01T00:00:00Z", conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: orphan, namespace: a}
      expect: degraded IssuerMissing
      spec: {issuerRef: {name: gone}}
      status: {conditions: [{type: Ready, status: "True"}, {type: Issuing, status: "True"}]}
    - metadata: {name: misspelt, namespace: a}
      expect: failed IssuerMissing
      spec: {issuerRef: {name: ok, kind: ClusterIssuer}}
      status: {conditions: [{type: Ready, status: "False"}, {type: Issuing, status: "True"}]}
    - metadata: {name: external, namespace: a}
      expect: progressing Issuing
      spec: {issuerRef: {name: pca, group: awspca.cert-manager.io}}
      status: {conditions: [{type: Ready, status: "False"}, {type: Issuing, status: "True"}]}
    - metadata: {name: waiting, namespace: a}
      expect: progressing Issuing under Issuer/broken
      spec: {issuerRef: {name: broken}}
      status: {conditions: [{type: Ready, status: "False"}, {type: Issuing, status: "True"}]}

- apiVersion: cert-manager.io/v1
  kind: CertificateRequestList
  items:
    - metadata: {name: refused-1, namespace: a, ownerReferences: [{kind: Certificate, name: refused}], annotations: {cert-manager.io/certificate-name: refused, cert-manager.io/certificate-revision: "1"}}
      expect: failed RequestFailed under Certificate/refused
      status: {conditions: [{type: Ready, status: "False", reason: Failed}]}
    - metadata: {name: edit-undone-2, namespace: a, ownerReferences: [{kind: Certificate, name: edit-undone}], annotations: {cert-manager.io/certificate-name: edit-undone, cert-manager.io/certificate-revision: "2"}}
      expect: failed RequestFailed superseded
      status: {conditions: [{type: Denied, status: "True"}]}
    - metadata: {name: by-a-job, namespace: a}
      expect: degraded RequestFailed
      status: {conditions: [{type: InvalidRequest, status: "True"}]}
    - metadata: {name: valid-1, namespace: a, ownerReferences: [{kind: Certificate, name: valid}], annotations: {cert-manager.io/certificate-name: valid, cert-manager.io/certificate-revision: "1"}}
      expect: converged Ready superseded
      status: {conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: valid-2, namespace: a, ownerReferences: [{kind: Certificate, name: valid}], annotations: {cert-manager.io/certificate-name: valid, cert-manager.io/certificate-revision: "2"}}
      expect: converged Ready
      status: {conditions: [{type: Ready, status: "True"}]}

- apiVersion: acme.cert-manager.io/v1
  kind: OrderList
  items:
    - metadata: {name: refused-1-1, namespace: a, ownerReferences: [{kind: CertificateRequest, name: refused-1}], annotations: {cert-manager.io/certificate-name: refused, cert-manager.io/certificate-revision: "1"}}
      expect: failed AcmeFailed under Certificate/refused
      status: {state: invalid}
    - metadata: {name: valid-2-1, namespace: a, ownerReferences: [{kind: CertificateRequest, name: valid-2}], annotations: {cert-manager.io/certificate-name: valid, cert-manager.io/certificate-revision: "2"}}
      expect: converged Valid
      status: {state: valid}

- apiVersion: acme.cert-manager.io/v1
  kind: ChallengeList
  items:
    - metadata: {name: refused-1-1-1, namespace: a, ownerReferences: [{kind: Order, name: refused-1-1}]}
      expect: failed AcmeFailed under Certificate/refused
      status: {state: invalid, reason: the token was not served}
