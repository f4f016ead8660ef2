# The controller would trust the id and not register.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {runner-scale-set-id: "7"}}
