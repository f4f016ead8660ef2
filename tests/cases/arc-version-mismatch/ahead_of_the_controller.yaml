# The denial points to the upgrade in one commit.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.13.1}
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
write: {base: runner-set}
