# The warning names the fields that are dropped, and none of their values.
expect: fix
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {listenerTemplate: {spec: {nodeSelector: {pool: system}, containers: [{name: listener, image: listener, env: [{name: TOKEN, value: planted-token}]}]}}}
