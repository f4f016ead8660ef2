# A label that the user changes is the user's from then on.
expect: fix
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  metadata: {annotations: {forecheck.dev/injected-version: 0.14.2}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.14.0}, annotations: {forecheck.dev/injected-version: 0.14.2}}
