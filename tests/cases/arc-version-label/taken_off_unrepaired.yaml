# The controller is sure to delete the set.
expect: deny
fixtures: [arc-namespace, arc-controller]
config: {rules: {arc-version-label: deny}}
old: {base: runner-set}
write:
  base: runner-set
  metadata: {labels: null}
