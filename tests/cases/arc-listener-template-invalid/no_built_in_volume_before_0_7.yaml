# That release has no volume of its own.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}, labels: {app.kubernetes.io/version: 0.6.1}}
  spec: {listenerTemplate: {spec: {volumes: [{name: listener-config}], containers: []}}}
