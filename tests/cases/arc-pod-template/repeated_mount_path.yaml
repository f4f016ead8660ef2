# Mount paths must be unique in a container.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {volumes: [{name: work}], containers: [{name: runner, image: runner, volumeMounts: [{name: work, mountPath: /work}, {name: work, mountPath: /work}]}]}}}
