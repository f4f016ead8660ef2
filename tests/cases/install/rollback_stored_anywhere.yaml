# The object names its HelmRelease, and that names the namespace of the record.
rule: arc-runner-bounds
expect: warn
cluster:
  - {helmRelease: {status: pending-rollback, storedIn: releases, objects: [{base: impossible-set}]}}
  - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop, namespace: flux-system}, spec: {storageNamespace: releases}}
write: {base: impossible-set, metadata: {labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: flux-system}}}
