# Each controller judges the set, so one of them would delete it.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.13.1, metadata: {name: second}}
write:
  base: runner-set
  metadata: {labels: null}
