# This is how a set is drained.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {minRunners: 0, maxRunners: 0}
