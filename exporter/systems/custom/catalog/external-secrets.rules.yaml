operator:
  title: External Secrets
  version: v2.9.0
  run: true
  namespaces: [external-secrets]
  workloads:
    - {name: controller, selectors: [app.kubernetes.io/name=external-secrets]}
  blindSpots: >-
    A Ready store proves no access to a key. Ready also hides a missing key under the
    deletionPolicy Delete or Merge, an edit of an immutable target, and a deleted Orphan target.

healthCheckExprs:
  - apiVersion: external-secrets.io/v1
    kinds: [ExternalSecret, PushSecret]
    variables:
      interval: seconds(spec.?refreshInterval.orValue('1h'))
      policy: spec.?refreshPolicy.orValue('')
      isPulled: kind == 'ExternalSecret' && isTrue('Ready')
      ignoresEdits: kind == 'ExternalSecret' && (policy == 'CreatedOnce' || interval == 0 && policy != 'OnChange')
      synced: status.?syncedResourceVersion.orValue('')
      stores: >-
        [?spec.?secretStoreRef] + spec.?secretStoreRefs.orValue([])
        + (spec.?data.orValue([]) + spec.?dataFrom.orValue([])).map(d, d.?sourceRef.?storeRef.hasValue(), d.sourceRef.storeRef)
      absent: >-
        stores.filter(s, missing(s.?kind.orValue('SecretStore'), metadata.namespace, s.?name.orValue('')))
        .map(s, 'the store ' + s.name + ' does not exist')
    rows:
      - {state: degraded, reason: SyncFailed, when: isFalse('Ready') && has(status.refreshTime), says: it is no longer refreshed}
      - {state: failed, reason: SyncFailed, when: isFalse('Ready'), says: it has never been synced}
      - state: failed
        reason: SecretMissing
        when: >-
          isPulled && (reasonOf('Ready').endsWith('Missing') || !status.?binding.?name.hasValue()
            && spec.?target.?creationPolicy.orValue('') != 'None' && !spec.?target.?manifest.hasValue())
        says: it says Ready, but has no Secret
      - {state: degraded, reason: SecretDeleted, when: isPulled && reasonOf('Ready').endsWith('Deleted'), says: "the provider has no data, so its Secret was deleted"}
      - state: degraded
        reason: RefreshOverdue
        when: >-
          has(status.refreshTime) && interval > 0 && !has(spec.syncWindows) && !(policy in ['OnChange', 'CreatedOnce'])
          && passed(seconds(status.refreshTime) + 2 * interval + 300)
        says: it has missed two refreshes
        message: "'the last was at ' + status.refreshTime"
      - state: progressing
        reason: StatusStale
        when: "!ignoresEdits && synced.matches('^[0-9]{1,18}-') && int(synced.substring(0, synced.indexOf('-'))) < metadata.generation"
        says: the status is about an earlier spec
      - &ready {state: converged, reason: Ready, when: isTrue('Ready')}
    message: absent + [messageOf('Ready')]
    needs: stores.map(s, has(s.name), ref(s.?kind.orValue('SecretStore'), metadata.namespace, s.name)[0])
    normal: 2m

  - apiVersion: external-secrets.io/v1
    kinds: [SecretStore, ClusterSecretStore]
    rows:
      - &notReady {state: failed, reason: NotReady, when: isFalse('Ready')}
      - *ready
    normal: 2m

  - apiVersion: external-secrets.io/v1
    kinds: [ClusterExternalSecret, ClusterPushSecret]
    variables:
      refused: status.?failedNamespaces.orValue([])
      provisioned: size(status.?provisionedNamespaces.orValue([]))
    rows:
      - {state: degraded, reason: NamespacesFailed, when: size(refused) > 0 && provisioned > 0, says: some namespaces lack it}
      - {state: failed, reason: NamespacesFailed, when: size(refused) > 0, says: no namespace has it}
      - *notReady
      - *ready
    message: "refused.map(n, n.namespace + ': ' + n.?reason.orValue(''))"
    progress: share(provisioned, provisioned + size(refused))
    normal: 2m

  - apiVersion: generators.external-secrets.io/v1alpha1
    kinds:
      [ACRAccessToken, CloudsmithAccessToken, ClusterGenerator, ECRAuthorizationToken, Fake, GCRAccessToken,
       GithubAccessToken, Grafana, MFA, Password, QuayAccessToken, SSHKey, STSSessionToken, UUID, VaultDynamicSecret, Webhook]
    static: true
