# The near miss is named.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {template: {spec: {volumes: [{name: work-dir}], containers: [{name: runner, image: runner, volumeMounts: [{name: wrok-dir, mountPath: /work}]}]}}}
