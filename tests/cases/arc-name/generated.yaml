# The API server makes the name.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {name: null, generateName: runners-}
