# Without maxRunners there is no upper bound.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {minRunners: 500}
