# Init containers share their names with the others.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {volumes: [{name: work}, {name: work}], initContainers: [{name: runner, image: setup}], containers: [{name: runner, image: runner}]}}}
