# The namespace that the controller watches cannot be told.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, args: [--auto-scaling-runner-set-only, "--watch-namespace=$(TEAM)"]}]}}}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.13.1}}
