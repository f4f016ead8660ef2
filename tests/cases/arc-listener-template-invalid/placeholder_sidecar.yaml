# The example in the chart's values was uncommented as it stood. The listener itself still starts.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: listener}, {name: side-car, image: example-sidecar}]}}}
