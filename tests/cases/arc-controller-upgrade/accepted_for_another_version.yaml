# An annotation that is left from the last upgrade does not count.
expect: deny
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
write: {base: arc-controller, metadata: {annotations: {forecheck.dev/accept-deletion: 0.13.1}}}
