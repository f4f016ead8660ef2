# The operator can have the label overwritten.
expect: fix
fixtures: [arc-namespace, arc-controller]
config: {rules: {arc-version-mismatch: fix}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}}
