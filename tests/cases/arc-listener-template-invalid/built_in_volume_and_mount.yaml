# The controller adds both itself.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {volumes: [{name: listener-config}], containers: [{name: listener, volumeMounts: [{name: listener-config, mountPath: /etc/gha-listener}]}]}}}
