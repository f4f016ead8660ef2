# An empty template yields no listener.
expect: fix
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {listenerTemplate: {}}
