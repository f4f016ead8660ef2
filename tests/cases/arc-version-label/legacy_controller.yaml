# Without its flag the same binary ignores runner sets.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, args: [--sync-period=1m]}]}}}}
write:
  base: runner-set
  metadata: {labels: null}
