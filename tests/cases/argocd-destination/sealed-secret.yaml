# The name is encrypted, so it may be the one.
expect: quiet
fixtures: [crds]
cluster: [{base: sealed-secret-crd}]
check:
  files:
    argo.yaml:
      - {base: application, spec: {destination: {server: null, name: edge}}}
      - apiVersion: bitnami.com/v1alpha1
        kind: SealedSecret
        metadata: {name: edge}
        spec:
          encryptedData: {name: AgBy3i4O}
          template: {metadata: {labels: {argocd.argoproj.io/secret-type: cluster}}}
