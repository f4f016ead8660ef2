# The AutoscalingListener that is made from it is invalid.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {}}
