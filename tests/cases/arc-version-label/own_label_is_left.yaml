# A label without the mark is never refreshed.
expect: quiet
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.14.0}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.14.0}}
  spec: {maxRunners: 3}
