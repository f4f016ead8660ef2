# An update is denied only for what it adds.
expect: warn
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}}
  spec: {maxRunners: 3}
