# A Helm upgrade at the old version puts the replicas back.
expect: deny
cluster:
  - {base: runner-set}
  - {base: arc-controller-0.13.1, spec: {replicas: 0}}
write: {helmRelease: {revision: 2, status: pending-upgrade, objects: [{base: arc-controller-0.13.1}]}}
