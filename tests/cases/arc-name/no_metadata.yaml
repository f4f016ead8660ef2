# This is the one thing to tell such a set.
expect: deny
fixtures: [arc-namespace, arc-controller]
check:
  files:
    set.yaml: [{base: runner-set, metadata: null}]
