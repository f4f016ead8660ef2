# The set takes its version from the controller beside it. Files get no mark.
expect: fix
fixtures: [arc-namespace, crds]
check:
  files:
    all.yaml: [{base: arc-controller-0.13.1}, {base: runner-set, metadata: {labels: null}}]
