# From 0.12.0 the major and minor version must agree.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
