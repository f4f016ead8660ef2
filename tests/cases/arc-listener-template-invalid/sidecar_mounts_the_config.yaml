# The volume listener-config is there without being declared.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: listener}, {name: log, image: log, volumeMounts: [{name: listener-config, mountPath: /etc/gha-listener}]}]}}}
