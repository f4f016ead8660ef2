# Skipping is offered only for the other rule.
expect: deny
alsoDenied: [arc-runner-bounds]
fixtures: [arc-namespace]
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.13.1}}}
write:
  helmRelease:
    objects: [{base: arc-controller}, {base: runner-set, metadata: {name: new}, spec: {minRunners: 2, maxRunners: 1}}]
