# Flux stores a release in the HelmRelease's namespace, which it names in a label.
rule: arc-runner-bounds
expect: warn
cluster: [{helmRelease: {status: pending-rollback, storedIn: flux-system, objects: [{base: impossible-set}]}}]
write: {base: impossible-set, metadata: {labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: flux-system}}}
