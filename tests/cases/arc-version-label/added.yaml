# The controller deletes a set without the label.
expect: fix
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {labels: null}
