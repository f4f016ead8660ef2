# The set will get its label, so the controller does not delete it.
expect: quiet
fixtures: [arc-namespace, crds]
check:
  files:
    all.yaml: [{base: arc-controller}, {base: runner-set, metadata: {labels: null}}]
