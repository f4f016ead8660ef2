# Applying the original manifest again must not undo the repair.
expect: fix
fixtures: [arc-namespace, arc-controller]
old: {base: runner-set}
write:
  base: runner-set
  spec: {template: {spec: {restartPolicy: null}}}
