# An annotation that is left from the last upgrade does not count.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.13.1}
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/accept-deletion: 0.13.1}}
