# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: kyverno.io}, {group: policies.kyverno.io}, {group: admissionregistration.k8s.io}]}

- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfigurationList
  items:
    - metadata: {name: kyverno-resource-validating-webhook-cfg}
      webhooks:
      - {name: old, clientConfig: {url: "https://kyverno.example/validate/fail"}, rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
      - {name: new, clientConfig: {url: "https://kyverno.example/vpol/listed/misspelt"}, rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}

- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBindingList
  items:
    - metadata: {name: cpol-native-binding, ownerReferences: [{kind: ClusterPolicy, name: native}]}

- apiVersion: kyverno.io/v1
  kind: ClusterPolicyList
  items:
    - metadata: {name: covered}
      expect: converged Enforced
      spec: {rules: [{match: {any: [{resources: {kinds: [v1/Pod]}}]}, validate: {}}]}
      status: {conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: half}
      expect: degraded PartlyCovered
      spec: {rules: [{match: {any: [{resources: {kinds: [Pod, Secret]}}]}, validate: {}}]}
      status: {conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: added-while-frozen}
      expect: failed NotCovered
      spec: {rules: [{match: {any: [{resources: {kinds: [Secret]}}]}, validate: {}}]}
      status: {conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: mutates}
      expect: failed WebhookUnreachable
      spec: {rules: [{match: {any: [{resources: {kinds: [Pod]}}]}, mutate: {}}]}
      status: {conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: new}
      expect: progressing NotAccepted
      spec: {rules: [{match: {any: [{resources: {kinds: [Pod]}}]}, validate: {}}]}
    - metadata: {name: in-the-background}
      expect: converged Exists
      spec: {admission: false}
    - metadata: {name: native}
      expect: converged EnforcedByBinding
      status: {validatingadmissionpolicy: {generated: true}}
    - metadata: {name: unbound}
      expect: failed BindingMissing
      status: {validatingadmissionpolicy: {generated: true}}

- apiVersion: policies.kyverno.io/v1
  kind: ValidatingPolicyList
  items:
    - metadata: {name: listed}
      expect: converged Enforced
      spec: {matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}}
      status: {conditionStatus: {conditions: [{type: WebhookConfigured, status: "False"}]}}
    - metadata: {name: list}
      expect: failed NotCovered
      spec: {matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}}
      status: {conditionStatus: {conditions: [{type: WebhookConfigured, status: "False"}]}}
    - metadata: {name: for-no-resource}
      expect: converged Idle
      spec: {matchConstraints: {resourceRules: []}}
      status: {conditionStatus: {conditions: [{type: WebhookConfigured, status: "False"}]}}
    - metadata: {name: misspelt}
      expect: failed MatchesNothing
      spec: {matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [Pods]}]}}
      status: {conditionStatus: {conditions: [{type: WebhookConfigured, status: "False"}]}}

- apiVersion: kyverno.io/v2
  kind: ClusterCleanupPolicyList
  items:
    - metadata: {name: nightly}
      expect: converged Exists
