# The chart's default turns them off.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.11.0"}]}}}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.11.0}}
