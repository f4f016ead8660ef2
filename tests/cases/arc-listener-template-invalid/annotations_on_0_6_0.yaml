# That release writes them to a nil map.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.6.0"}]}}}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/skip: arc-listener-template}, labels: {app.kubernetes.io/version: 0.6.0}}
  spec: {listenerTemplate: {metadata: {annotations: {a: b}}, spec: {containers: []}}}
