# The remedy picks the container by its image.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {containers: [{name: dind, image: docker}, {name: main, image: own-runner}]}}}
