# No label can suit both.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.13.1, metadata: {name: second}}
write: {base: runner-set}
