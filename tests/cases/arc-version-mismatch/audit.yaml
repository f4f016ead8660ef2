# An audit reports a stored set that the controller would delete.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
audit: true
