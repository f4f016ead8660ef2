# The CRD does not require one.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: null}
