# After a sidecar, the settings of the listener container never reach the pod.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: log, image: log}, {name: listener, volumeMounts: [{name: gone, mountPath: /gone}]}]}}}
