# From 0.12.0 the patch version is ignored.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.14.0}}
