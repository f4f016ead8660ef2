# The name is free.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: listener, ports: [{name: metrics, containerPort: 8080}]}]}}}
