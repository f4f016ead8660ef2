# A guessed version is no worse than no label.
expect: fix
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-latest}
write:
  base: runner-set
  metadata: {labels: null}
