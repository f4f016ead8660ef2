# Flux prunes the old Secret after it has applied the new one.
expect: warn
cluster:
  - base: cluster-secret
    metadata: {labels: {kustomize.toolkit.fluxcd.io/name: clusters, kustomize.toolkit.fluxcd.io/namespace: flux-system}}
write:
  base: cluster-secret
  metadata: {name: eu, labels: {kustomize.toolkit.fluxcd.io/name: clusters, kustomize.toolkit.fluxcd.io/namespace: flux-system}}
  stringData: {server: "https://eu.example.test"}
