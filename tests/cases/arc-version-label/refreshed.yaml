# An injected label follows the controller.
expect: fix
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.14.1}, annotations: {forecheck.dev/injected-version: 0.14.1}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.14.1}, annotations: {forecheck.dev/injected-version: 0.14.1}}
  spec: {maxRunners: 3}
