# A guess never denies.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-latest}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
