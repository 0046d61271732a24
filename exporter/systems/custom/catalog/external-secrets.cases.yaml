# `convergence-exporter rules test` runs these. Their verdicts are model-labelled.
- {apiVersion: convergence-exporter/v1, kind: DumpIndex, time: "2026-06-01T12:00:00Z", listed: [{group: external-secrets.io}]}

- apiVersion: external-secrets.io/v1
  kind: ClusterSecretStoreList
  items:
    - metadata: {name: vault}
      expect: failed NotReady
      status: {conditions: [{type: Ready, status: "False", reason: InvalidProviderConfig}]}

- apiVersion: external-secrets.io/v1
  kind: ExternalSecretList
  items:
    - metadata: {name: fresh, namespace: a}
      expect: converged Ready
      status: {binding: {name: s}, refreshTime: "2026-06-01T11:58:00Z", conditions: [{type: Ready, status: "False"}, {type: Ready, status: "True"}]}
    - metadata: {name: outdated, namespace: a}
      expect: degraded SyncFailed under ClusterSecretStore/vault
      spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}}
      status: {refreshTime: "2026-05-01T00:00:00Z", conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: no-store, namespace: a}
      expect: failed SyncFailed
      spec: {data: [{sourceRef: {storeRef: {name: gone}}}]}
      status: {refreshTime: null, conditions: [{type: Ready, status: "False"}]}
    - metadata: {name: no-secret, namespace: a}
      expect: failed SecretMissing
      status: {binding: {name: ""}, conditions: [{type: Ready, status: "True", reason: SecretSynced}]}
    - metadata: {name: emptied, namespace: a}
      expect: degraded SecretDeleted
      status: {binding: {name: s}, conditions: [{type: Ready, status: "True", reason: SecretDeleted}]}
    - metadata: {name: forgotten, namespace: a}
      expect: degraded RefreshOverdue
      status: {binding: {name: s}, refreshTime: "2026-05-01T00:00:00Z", conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: once, namespace: a, generation: 2}
      expect: converged Ready
      spec: {refreshInterval: "0"}
      status: {binding: {name: s}, refreshTime: "2026-05-01T00:00:00Z", syncedResourceVersion: 1-ab, conditions: [{type: Ready, status: "True"}]}
    - metadata: {name: edited, namespace: a, generation: 2}
      expect: progressing StatusStale
      status: {binding: {name: s}, syncedResourceVersion: 1-ab, conditions: [{type: Ready, status: "True"}]}

- apiVersion: external-secrets.io/v1
  kind: ClusterExternalSecretList
  items:
    - metadata: {name: some}
      expect: degraded NamespacesFailed
      status: {failedNamespaces: [{namespace: a}], provisionedNamespaces: [b]}
    - metadata: {name: none}
      expect: failed NamespacesFailed
      status: {failedNamespaces: [{namespace: a}]}

- apiVersion: generators.external-secrets.io/v1alpha1
  kind: PasswordList
  items:
    - metadata: {name: database, namespace: a}
      expect: converged Exists
