# The annotation may be left from the last upgrade.
expect: warn
cluster:
  - {base: runner-set}
old: {base: arc-controller-0.13.1, metadata: {annotations: {forecheck.dev/accept-deletion: 0.13.1}}, spec: {replicas: 0}}
write: {base: arc-controller-0.13.1, metadata: {annotations: {forecheck.dev/accept-deletion: 0.13.1}}}
