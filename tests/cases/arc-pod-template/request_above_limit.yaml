# 1Gi is more than 1G.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {containers: [{name: runner, image: runner, resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}}]}}}
