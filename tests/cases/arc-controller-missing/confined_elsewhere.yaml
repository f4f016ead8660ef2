# The only controller watches another namespace.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, args: [--auto-scaling-runner-set-only, --watch-namespace=team]}]}}}}
write: {base: runner-set}
