# Older controllers compare the whole string.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.9.2}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.3}}
