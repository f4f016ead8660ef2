# A controller that starts later would delete the set.
expect: deny
fixtures: [arc-namespace]
write:
  base: runner-set
  metadata: {labels: null}
