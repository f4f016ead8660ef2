# A template that is removed is not judged.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {listenerTemplate: {}}
