# A different wrong label is a new finding.
expect: deny
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.3}}
