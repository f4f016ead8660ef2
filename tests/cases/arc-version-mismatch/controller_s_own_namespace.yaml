# A confined controller watches its own namespace, but its chart does not let it delete there.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, args: [--auto-scaling-runner-set-only, --watch-single-namespace=team]}]}}}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
