# A canary build keeps every set.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:canary"}]}}}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}}
