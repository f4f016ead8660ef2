# A stored set is not its own twin, and got its id from the controller.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: runner-set}
old:
  base: runner-set
  metadata: {annotations: {runner-scale-set-id: "7"}}
write:
  base: runner-set
  metadata: {annotations: {runner-scale-set-id: "7"}}
  spec: {maxRunners: 3}
