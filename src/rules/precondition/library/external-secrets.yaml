# Checked against External Secrets Operator v2.9.0. A reference without a kind names a SecretStore.
preconditions:
  - name: external-secrets-store
    match: {apiVersion: external-secrets.io/v1, kind: ExternalSecret}
    requires:
      # Only an item without a sourceRef reads from secretStoreRef. The others name a store or a generator of their own.
      - object: &store
          apiVersion: external-secrets.io/v1
          kind: SecretStore
          name: {from: spec.secretStoreRef.name}
        when: {spec.secretStoreRef.kind: [SecretStore, null], "spec.data[*].sourceRef": null}
        remedy: &create-store Create the SecretStore, or correct the name. For a ClusterSecretStore, set kind beside the name.
      - object: *store
        when: {spec.secretStoreRef.kind: [SecretStore, null], "spec.dataFrom[*].sourceRef": null}
        remedy: *create-store
      - object: &cluster-store
          apiVersion: external-secrets.io/v1
          kind: ClusterSecretStore
          name: {from: spec.secretStoreRef.name}
        when: {spec.secretStoreRef.kind: ClusterSecretStore, "spec.data[*].sourceRef": null}
        remedy: &create-cluster-store Create the ClusterSecretStore, or correct the name.
      - object: *cluster-store
        when: {spec.secretStoreRef.kind: ClusterSecretStore, "spec.dataFrom[*].sourceRef": null}
        remedy: *create-cluster-store

      - object:
          apiVersion: external-secrets.io/v1
          kind: SecretStore
          name: {from: "spec.data[*].sourceRef.storeRef.name"}
        when: {"spec.data[*].sourceRef.storeRef.kind": [SecretStore, null]}
        remedy: *create-store
      - object:
          apiVersion: external-secrets.io/v1
          kind: ClusterSecretStore
          name: {from: "spec.data[*].sourceRef.storeRef.name"}
        when: {"spec.data[*].sourceRef.storeRef.kind": ClusterSecretStore}
        remedy: *create-cluster-store
      - object:
          apiVersion: external-secrets.io/v1
          kind: SecretStore
          name: {from: "spec.dataFrom[*].sourceRef.storeRef.name"}
        when: {"spec.dataFrom[*].sourceRef.storeRef.kind": [SecretStore, null]}
        remedy: *create-store
      - object:
          apiVersion: external-secrets.io/v1
          kind: ClusterSecretStore
          name: {from: "spec.dataFrom[*].sourceRef.storeRef.name"}
        when: {"spec.dataFrom[*].sourceRef.storeRef.kind": ClusterSecretStore}
        remedy: *create-cluster-store

      - secret: {name: {from: spec.target.name}}
        when: {spec.target.creationPolicy: Merge}
        remedy: &merge With creationPolicy Merge, the Secret has to exist. Create it, or use the policy Owner.
      - secret: {name: {from: metadata.name}}
        when: {spec.target.creationPolicy: Merge, spec.target.name: null}
        remedy: *merge

  - name: external-secrets-cluster-store
    match: {apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret}
    # A SecretStore is not looked for, because it would be in each namespace that the selectors pick.
    requires:
      - object: &shared-store
          apiVersion: external-secrets.io/v1
          kind: ClusterSecretStore
          name: {from: spec.externalSecretSpec.secretStoreRef.name}
        when:
          spec.externalSecretSpec.secretStoreRef.kind: ClusterSecretStore
          spec.externalSecretSpec.data[*].sourceRef: null
        remedy: *create-cluster-store
      - object: *shared-store
        when:
          spec.externalSecretSpec.secretStoreRef.kind: ClusterSecretStore
          spec.externalSecretSpec.dataFrom[*].sourceRef: null
        remedy: *create-cluster-store

  - name: external-secrets-push-store
    match: {apiVersion: external-secrets.io/v1alpha1, kind: PushSecret}
    # The name is ignored beside a labelSelector.
    requires:
      - object: {apiVersion: external-secrets.io/v1, kind: SecretStore, name: {from: "spec.secretStoreRefs[*].name"}}
        when:
          spec.secretStoreRefs[*].kind: [SecretStore, null]
          spec.secretStoreRefs[*].labelSelector: null
        remedy: *create-store
      - object:
          apiVersion: external-secrets.io/v1
          kind: ClusterSecretStore
          name: {from: "spec.secretStoreRefs[*].name"}
        when:
          spec.secretStoreRefs[*].kind: ClusterSecretStore
          spec.secretStoreRefs[*].labelSelector: null
        remedy: *create-cluster-store
