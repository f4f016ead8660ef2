# Taking the label off a live set is just as fatal.
expect: fix
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.14.0}}
write:
  base: runner-set
  metadata: {labels: null}
