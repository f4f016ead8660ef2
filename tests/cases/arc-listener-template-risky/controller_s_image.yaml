# This is the image that the listener would get anyway.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}
  spec: {listenerTemplate: {spec: {containers: [{name: listener, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.14.2"}]}}}
