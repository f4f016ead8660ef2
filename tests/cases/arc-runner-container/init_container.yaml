# An init container does not get the registration.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {initContainers: [{name: runner, image: runner}], containers: [{name: dind, image: docker}]}}}
