# Quantities are compared exactly, however they are written.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {containers: [{name: runner, image: runner, resources: {requests: {cpu: 1100m, memory: 8.3G}, limits: {cpu: 1.1, memory: 8300M}}}]}}}
