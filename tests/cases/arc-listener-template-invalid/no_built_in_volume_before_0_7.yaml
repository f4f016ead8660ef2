# That release has no volume of its own.
expect: quiet
fixtures: [arc-namespace]
cluster:
  - base: arc-controller
    metadata: {labels: {app.kubernetes.io/version: 0.6.1}}
    spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.6.1"}]}}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}, labels: {app.kubernetes.io/version: 0.6.1}}
  spec: {listenerTemplate: {spec: {volumes: [{name: listener-config}], containers: []}}}
