# A rollback is never denied.
expect: warn
cluster:
  - {base: runner-set}
  - {helmRelease: {revision: 3, status: pending-rollback, objects: [{base: arc-controller-0.13.1}]}}
fieldManager: helm
old: {base: arc-controller-0.13.1, spec: {replicas: 0}}
write: {base: arc-controller-0.13.1, metadata: {annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: default}}}
