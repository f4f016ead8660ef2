# An image with no version may be a development build, which keeps every set.
expect: warn
fixtures: [arc-namespace, arc-controller]
config: {rules: {arc-version-label: deny}}
cluster:
  - {base: arc-controller-latest}
write:
  base: runner-set
  metadata: {labels: null}
